about: A Lease loses the fields of coordinated leader election, which is off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [coordination.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [leases]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.spec.strategy))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {name: demo}
    spec: {strategy: OldestEmulationVersion}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: false"
  object:
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {name: demo, namespace: default}
    spec: {strategy: OldestEmulationVersion}
  reason: Invalid
