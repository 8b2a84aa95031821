# An authorizer never sees a new object, so RBAC allows creating, and admission.yaml decides whose the object is.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: create-objects, namespace: shared}
rules:
- {apiGroups: [""], resources: [pods, services, configmaps, secrets], verbs: [create]}
- {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [create]}
- {apiGroups: [batch], resources: [jobs], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: create-objects, namespace: shared}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: create-objects}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: team-a}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: team-b}
