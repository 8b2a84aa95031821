apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: allowed-registries-image-volumes
spec:
  policies: [..]
  kubeVersion: "1.35"
  cases:
  - name: allows a volume from a listed registry
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          volumes: [{name: scratch, emptyDir: {}}, {name: app, image: {reference: "registry.example.com/model:1"}}]
    expect: {outcome: unchanged}
  - name: refuses a volume from elsewhere
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          volumes: [{name: scratch, emptyDir: {}}, {name: app, image: {reference: "ghcr.io/acme/model:1"}}]
    expect: {outcome: denied, message: "ghcr.io/acme/model:1 must come from"}
