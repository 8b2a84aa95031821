about: Selectors are matched before any mutation of the pass.
resources:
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
      jsonPatch: {expression: '[JSONPatch{op: ''remove'', path: ''/metadata/labels''}]'}
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/data'', value: {''ran'': ''yes''}}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec:
    policyName: mutate
    matchResources:
      objectSelector:
        matchLabels: {a: b}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: demo
      labels: {a: b}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: v1, data: {ran: "yes"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
