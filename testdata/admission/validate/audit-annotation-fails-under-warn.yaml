about: A failed annotation under a binding that only warns.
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
    - {expression: 'true'}
    auditAnnotations:
    - {key: name, valueExpression: string(object.nothing)}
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
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: expression 'string(object.nothing)' resulted in error: no such key: nothing"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  reason: Invalid
