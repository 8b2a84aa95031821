about: A Never policy removes the field that its own match condition reads.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    matchConditions:
    - name: condition-1
      expression: object.data.a == '1'
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'remove', path: '/data/a'}]"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1', b: '2'}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: expression 'object.data.a == '1'' resulted in error: no such key: a"
  reason: Invalid
