about: A validation demands a permission that the user lacks.
resources:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: writer}
  rules: [{apiGroups: [''], resources: [configmaps], verbs: [create]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: writer}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writer}
  subjects: [{kind: User, name: dev}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    validations:
    - expression: authorizer.group('').resource('secrets').check('list').allowed()
      message: needs to list secrets
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  user: dev
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: needs to list secrets"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  reason: Forbidden
