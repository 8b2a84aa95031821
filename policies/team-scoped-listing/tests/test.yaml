apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: team-scoped-listing
spec:
  policies: [..]
  cases:
  - name: a member lists the team's Pods
    access: {user: dev, groups: [staff, team-a], verb: list, resource: pods, labelSelector: team=a}
    expect: {outcome: allow}
  - name: a member of two teams watches both
    access: {user: lead, groups: [team-a, team-b], verb: watch, resource: pods, labelSelector: "team in (a, b)"}
    expect: {outcome: allow}
  - name: another team's Pods are not granted
    access: {user: dev, groups: [team-a], verb: list, resource: pods, labelSelector: team=b}
    expect: {outcome: no-opinion}
  - name: without a selector, the user is told what to add
    access: {user: dev, groups: [team-a], verb: list, resource: pods}
    expect: {outcome: no-opinion, message: -l team=a}
