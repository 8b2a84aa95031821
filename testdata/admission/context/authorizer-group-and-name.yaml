about: A ClusterRole bound to a group allows one named object.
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
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: reader}
  rules:
  - {apiGroups: [''], resources: [secrets], verbs: [get], resourceNames: [shared]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: reader}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
  subjects: [{kind: Group, name: team-a}]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {
                'shared': string(authorizer.group('').resource('secrets').name('shared').check('get').allowed()),
                'other': string(authorizer.group('').resource('secrets').name('other').check('get').allowed())
              }
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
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
  object:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata: {annotations: {other: "false", shared: "true"}, name: demo, namespace: default}
