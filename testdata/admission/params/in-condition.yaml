about: A match condition reads the params.
resources:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings, namespace: default}
  data: {'on': 'true'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [CREATE]
        resources: [configmaps]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/metadata/labels'', value: {''ran'': ''yes''}}]'}
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConditions:
    - {name: enabled, expression: params.data.on == 'true'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec:
    policyName: mutate
    paramRef: {name: settings, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata: {labels: {ran: "yes"}, name: demo, namespace: default}
