about: A variable reads a later one.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    variables:
    - name: first
      expression: variables.second
    - name: second
      expression: 'true'
    validations:
    - expression: variables.first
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
  rejected: "ValidatingAdmissionPolicy.admissionregistration.k8s.io \"validate\" is invalid: [spec.variables[0].expression: Invalid value: \"variables.second\": compilation failed: ERROR: <input>:1:10: undefined field 'second'\n | variables.second\n | .........^, spec.validations[0].expression: Invalid value: \"variables.first\": must evaluate to bool but got dyn]"
