about: A copy does not change with its source.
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
      jsonPatch: {expression: '[JSONPatch{op: ''copy'', from: ''/data'', path: ''/metadata/annotations''}, JSONPatch{op: ''replace'',
          path: ''/data/a'', value: ''2''}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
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
    data: {a: "2"}
    kind: ConfigMap
    metadata: {annotations: {a: "1"}, name: demo, namespace: default}
