apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: node-agent
spec:
  policies: [..]
  cases:
  - name: the agent watches its own node
    access: &agent
      user: system:serviceaccount:monitoring:agent
      extra: {authentication.kubernetes.io/node-name: [node-1]}
      verb: watch
      resource: pods
      fieldSelector: spec.nodeName=node-1
    expect: {outcome: allow}
  - name: another node is not granted
    access: {<<: *agent, fieldSelector: spec.nodeName=node-2}
    expect: {outcome: no-opinion, message: spec.nodeName=node-1}
  - name: a token that is bound to no Pod gets nothing
    access: {<<: *agent, extra: {}}
    expect: {outcome: no-opinion}
