about: A failed condition under a binding that only audits.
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
    matchConditions:
    - {name: broken, expression: object.nothing == 1}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Audit]
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  auditAnnotations:
    validation.policy.admission.k8s.io/validation_failure: "[{\"message\":\"expression 'object.nothing == 1' resulted in error: no such key: nothing\",\"policy\":\"validate\",\"binding\":\"validate-binding\",\"expressionIndex\":0,\"validationActions\":[\"Audit\"]}]"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
