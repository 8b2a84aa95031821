apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: allowed-registries
spec:
  policies: [..]
  cases:
  - name: allows a listed registry
    admission:
      object: &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {containers: [{name: app, image: registry.k8s.io/pause:3.10}]}
    expect: {outcome: unchanged}
  - name: refuses a look-alike host
    admission:
      object:
        <<: *pod
        spec: {containers: [{name: app, image: registry.example.com.example.net/app:1}]}
    expect:
      outcome: denied
      message: must come from registry.example.com/ or registry.k8s.io/
  - name: refuses a debug container from elsewhere
    admission:
      subResource: ephemeralcontainers
      oldObject: *pod
      object:
        <<: *pod
        spec:
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
          ephemeralContainers: [{name: debug, image: busybox:1.37}]
    expect: {outcome: denied, message: busybox:1.37 must come from}
  - name: refuses an init container from elsewhere
    admission:
      object: &foreign
        <<: *pod
        spec:
          initContainers: [{name: setup, image: ghcr.io/acme/setup:1}]
          containers: [{name: app, image: registry.k8s.io/pause:3.10}]
    expect: {outcome: denied, message: "ghcr.io/acme/setup:1 must come from"}
  - name: lets an older Pod be relabelled
    admission:
      oldObject: *foreign
      object: {<<: *foreign, metadata: {name: web, labels: {reviewed: "true"}}}
    expect: {outcome: unchanged}
