about: The API groups of a RoleBinding.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [rolebindings]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: demo}
    roleRef: {kind: ClusterRole, name: view}
    subjects:
    - {kind: User, name: sam}
    - {kind: Group, name: team-a}
    - {kind: ServiceAccount, name: bot, namespace: default}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects:
    - {apiGroup: rbac.authorization.k8s.io, kind: User, name: sam}
    - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: team-a}
    - {kind: ServiceAccount, name: bot, namespace: default}
