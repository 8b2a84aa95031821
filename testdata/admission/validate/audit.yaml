about: Audit admits the object and annotates the audit event.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    validations:
    - expression: 'true'
      message: passes
    - expression: object.data.a == '2'
      message: first
      reason: Forbidden
    - expression: 'false'
      message: second
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Audit]}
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
    validation.policy.admission.k8s.io/validation_failure: "[{\"message\":\"first\",\"policy\":\"validate\",\"binding\":\"validate-binding\",\"expressionIndex\":1,\"validationActions\":[\"Audit\"]}]"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
