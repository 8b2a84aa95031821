apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: shared-namespace
spec:
  policies: [..]
  resources:
  - {apiVersion: v1, kind: Pod, metadata: {name: ours, namespace: shared, labels: {team: a}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: theirs, namespace: shared, labels: {team: b}}}
  cases:
  - name: a member reads the log of the team's Pod
    access: {user: dev, groups: [team-a], verb: get, resource: pods/log, namespace: shared, name: ours}
    expect: {outcome: allow}
  - name: but cannot exec in another team's
    access: {user: dev, groups: [team-a], verb: create, resource: pods/exec, namespace: shared, name: theirs}
    expect: {outcome: no-opinion, message: only if the object matches -l team=a}
  - name: a watch needs the selector, even for one name
    access: {user: dev, groups: [team-a], verb: watch, resource: pods, namespace: shared, fieldSelector: metadata.name=ours}
    expect: {outcome: no-opinion, message: add -l team=a}
  - name: a workload and its template get the creator's team
    admission: {user: dev, groups: [team-a], namespace: shared, object: deployment.yaml}
    expect:
      outcome: mutated
      assert:
      - {path: $.metadata.labels.team, equals: a}
      - {path: $.spec.template.metadata.labels.team, equals: a}
  - name: a member of two teams has to choose
    admission: {user: lead, groups: [team-a, team-b], namespace: shared, object: deployment.yaml}
    expect: {outcome: denied, message: "must be one of your teams: a, b"}
  - name: nothing is created for another team
    admission:
      user: dev
      groups: [team-a]
      object: {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shared, labels: {team: b}}}
    expect: {outcome: denied, message: must be one of your teams}
  - name: nor through a template
    admission:
      user: dev
      groups: [team-a]
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: once, namespace: shared, labels: {app: once}}
        spec:
          template:
            metadata: {labels: {team: b}}
            spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
    expect: {outcome: denied, message: must be that of the workload}
  - name: the label cannot change
    admission:
      user: dev
      groups: [team-a]
      oldObject: {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shared, labels: {team: a}}}
      object: {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shared, labels: {team: b}}}
    expect: {outcome: denied, message: cannot be changed}
  - name: an administrator's workload belongs to no team
    admission: {user: admin, namespace: shared, object: deployment.yaml}
    expect: {outcome: unchanged}
