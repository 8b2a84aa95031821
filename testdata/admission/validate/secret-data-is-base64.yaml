about: A validation sees Secret data as base64 text.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
    validations:
    - expression: 'false'
      messageExpression: "'value ' + object.data.key"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: v1
    kind: Secret
    metadata: {name: demo}
    stringData: {key: hello}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: value aGVsbG8="
  object:
    apiVersion: v1
    data: {key: "aGVsbG8="}
    kind: Secret
    metadata: {name: demo, namespace: default}
    type: Opaque
  reason: Invalid
