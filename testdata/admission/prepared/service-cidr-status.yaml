about: A new ServiceCIDR keeps the status that is sent.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [servicecidrs]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.status.conditions))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: networking.k8s.io/v1
    kind: ServiceCIDR
    metadata: {name: demo}
    spec: {cidrs: [10.7.0.0/24]}
    status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '1999-01-01T00:00:00Z'}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: true"
  object:
    apiVersion: networking.k8s.io/v1
    kind: ServiceCIDR
    metadata: {name: demo}
    spec: {cidrs: ["10.7.0.0/24"]}
    status:
      conditions: [{lastTransitionTime: "1999-01-01T00:00:00Z", message: "", reason: "", status: "True", type: Ready}]
  reason: Invalid
