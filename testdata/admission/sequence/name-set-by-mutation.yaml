about: A mutation names an object that asked for a generated name.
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
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/metadata/name'', value: ''chosen''}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [CREATE]
        resources: [configmaps]
    validations:
    - {expression: 'false', messageExpression: 'request.?name.orValue(''none'') + '' '' + object.metadata.name'}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {generateName: demo-}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: chosen chosen"
  object: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: demo-, name: chosen, namespace: default}}
  reason: Invalid
