apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: require-image-tag-image-volumes
spec:
  policies: [..]
  kubeVersion: "1.35"
  cases:
  - name: allows a volume with a tag
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          volumes: [{name: scratch, emptyDir: {}}, {name: app, image: {reference: "model:1"}}]
    expect: {outcome: unchanged}
  - name: refuses a volume without one
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          volumes: [{name: scratch, emptyDir: {}}, {name: app, image: {reference: "model"}}]
    expect: {outcome: denied, message: "to a version: model"}
