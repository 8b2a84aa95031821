about: Of several failures, the first is the message and gives the reason.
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
    - {expression: 'false', message: one, reason: Forbidden}
    - {expression: 'false', message: two}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: one"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  reason: Forbidden
