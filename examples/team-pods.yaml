# Lets team-a list and watch the pods that carry its label, and no others.
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata:
  name: team-pods
spec:
  mode: Grant
  subjects: [{kind: Group, name: team-a}]
  rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  labelSelector:
  - {key: team, values: [a]}
