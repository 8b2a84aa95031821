about: Three authorizer checks in one expression.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    validations:
    - expression: |-
        authorizer.group('').resource('secrets').check('get').allowed() &&
        authorizer.group('').resource('secrets').check('list').allowed() &&
        authorizer.group('').resource('secrets').check('watch').allowed()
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
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: expression 'authorizer.group('').resource('secrets').check('get').allowed() &&\nauthorizer.group('').resource('secrets').check('list').allowed() &&\nauthorizer.group('').resource('secrets').check('watch').allowed()' resulted in error: operation cancelled: actual cost limit exceeded"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  reason: Invalid
