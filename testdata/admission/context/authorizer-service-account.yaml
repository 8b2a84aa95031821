about: A check on behalf of a service account.
resources:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: reader}
  rules: [{apiGroups: [''], resources: [secrets], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: reader}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: bot, namespace: default}]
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
                'bot': string(authorizer.serviceAccount('default', 'bot').group('').resource('secrets').namespace('default').check('get').allowed())
              }
            }
          }
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {
                'other': string(authorizer.serviceAccount('default', 'other').group('').resource('secrets').namespace('default').check('get').allowed())
              }
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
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
    metadata: {annotations: {bot: "true", other: "false"}, name: demo, namespace: default}
