about: A match condition exempts users who hold a permission.
resources:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: writer}
  rules: [{apiGroups: [''], resources: [configmaps], verbs: [create, bypass]}]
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
    matchConditions:
    - name: condition-1
      expression: "!authorizer.requestResource.check('bypass').allowed()"
    validations:
    - expression: 'false'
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
  allowed: true
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
