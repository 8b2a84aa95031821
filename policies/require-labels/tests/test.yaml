apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: require-labels
spec:
  policies: [..]
  cases:
  - name: allows a labelled Deployment
    admission:
      object: &deployment
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, labels: {app.kubernetes.io/name: web, team: a}}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: app:1}]}
    expect: {outcome: unchanged}
  - name: names every missing label
    admission:
      object: {<<: *deployment, metadata: {name: web}}
    expect: {outcome: denied, message: "add these labels: app.kubernetes.io/name, team"}
  - name: does not count an empty value
    admission:
      object: {<<: *deployment, metadata: {name: web, labels: {app.kubernetes.io/name: web, team: ""}}}
    expect: {outcome: denied, message: "add these labels: team"}
  - name: refuses to remove a label
    admission:
      oldObject: *deployment
      object: {<<: *deployment, metadata: {name: web, labels: {team: a}}}
    expect: {outcome: denied, message: "add these labels: app.kubernetes.io/name"}
  - name: lets an older Deployment be edited
    admission:
      oldObject: {<<: *deployment, metadata: {name: web}}
      object: {<<: *deployment, metadata: {name: web, annotations: {note: edited}}}
    expect: {outcome: unchanged}
