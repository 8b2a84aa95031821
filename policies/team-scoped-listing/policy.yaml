# Lets each team list and watch its own Pods, in every namespace: a member of the group `team-a` must ask with
# `-l team=a`. Give these users no RBAC rule that lists Pods, or they would not need the selector.
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata:
  name: team-scoped-listing
spec:
  mode: Grant
  subjects:
  - {kind: Group, name: team-a}
  - {kind: Group, name: team-b}
  rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  labelSelector:
  - key: team
    valuesExpression: request.groups.map(group, group.startsWith('team-'), group.substring(5))
