about: Each failed validation is a warning.
resources:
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
    - {expression: 'false', message: one}
    - {expression: 'false', message: two}
    - {expression: object.nothing == 1}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Warn]
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  warnings:
  - "Validation failed for ValidatingAdmissionPolicy 'validate' with binding 'validate-binding': one"
  - "Validation failed for ValidatingAdmissionPolicy 'validate' with binding 'validate-binding': two"
  - "Validation failed for ValidatingAdmissionPolicy 'validate' with binding 'validate-binding': expression 'object.nothing == 1' resulted in error: no such key: nothing"
