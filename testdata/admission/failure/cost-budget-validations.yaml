about: Validations that each fit the limit but together exceed the budget.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    variables:
    - name: items
      expression: object.data.text.split('')
    validations:
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
    - expression: variables.items.all(a, object.data.text.contains(object.data.text))
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data:
      text: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: validation failed due to running out of cost budget, no further validation rules will be run"
  object:
    apiVersion: v1
    data:
      text: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    kind: ConfigMap
    metadata: {name: demo, namespace: default}
  reason: Invalid
