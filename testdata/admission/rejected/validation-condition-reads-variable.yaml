about: A match condition of a validating policy reads a variable.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    matchConditions:
    - name: condition-1
      expression: variables.on
    variables:
    - name: 'on'
      expression: 'true'
    validations:
    - expression: 'false'
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  rejected: "ValidatingAdmissionPolicy.admissionregistration.k8s.io \"validate\" is invalid: spec.matchConditions[0].expression: Invalid value: \"variables.on\": compilation failed: ERROR: <input>:1:1: undeclared reference to 'variables' (in container '')\n | variables.on\n | ^"
