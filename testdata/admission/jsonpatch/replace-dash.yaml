about: The dash names no item to replace.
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
      jsonPatch: {expression: '[JSONPatch{op: ''replace'', path: ''/metadata/finalizers/-'', value: ''example.com/b''}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: demo
      finalizers: [example.com/a]
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: JSON Patch: replace operation does not apply: doc is missing key: /metadata/finalizers/-: missing value"
  reason: Invalid
