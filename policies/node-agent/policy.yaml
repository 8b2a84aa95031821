# Lets a DaemonSet's agent list and watch only the Pods of its own node. The node's name comes from the agent's
# pod-bound token, so a compromised node learns nothing about the others.
apiVersion: celadon.dev/v1alpha1
kind: SelectorPolicy
metadata:
  name: node-agent
spec:
  mode: Grant
  subjects:
  - {kind: ServiceAccount, namespace: monitoring, name: agent}
  rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  fieldSelector:
  - key: spec.nodeName
    valuesExpression: request.?extra[?'authentication.kubernetes.io/node-name'].orValue([])
