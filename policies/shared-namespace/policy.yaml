# Lets teams share the namespace `shared`: a member of the group `team-a` works with the objects labelled `team=a`, and
# sees no others. admission.yaml keeps that label true, and rbac.yaml lets members create objects. Give them no other
# RBAC rule in the namespace. celadon needs a connection to the cluster, and the generated lookups.yaml.
#
# It keeps honest teams out of each other's way. It is no wall, since whoever can create a workload can still:
# - mount another team's Secret, ConfigMap or volume, or run as its service account;
# - get any service account's token, by creating a Secret of that type;
# - select another team's Pods with a Service, or adopt its bare Pods with a ReplicaSet and so delete them;
# - reach its Pods over the network, and use up the namespace's quota;
# - learn that a name is taken, or take it first.
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata:
  name: shared-namespace
spec:
  mode: Grant
  byName: true
  subjects:
  - {kind: Group, name: team-a}
  - {kind: Group, name: team-b}
  rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, secrets]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
    namespaces: [shared]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
    namespaces: [shared]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
    namespaces: [shared]
  - {apiGroups: [apps], resources: [deployments/scale, statefulsets/scale], verbs: [get, update, patch], namespaces: [shared]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get], namespaces: [shared]}
  # A WebSocket connects with `get`.
  - {apiGroups: [""], resources: [pods/exec, pods/attach, pods/portforward], verbs: [get, create], namespaces: [shared]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create], namespaces: [shared]}
  labelSelector:
  - key: team
    valuesExpression: request.groups.map(group, group.startsWith('team-'), group.substring(5))
