apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: image-pull-secret
spec:
  policies: [..]
  cases:
  - name: adds the secret
    admission:
      object: &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {containers: [{name: app, image: registry.example.com/app:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: "$.spec.imagePullSecrets[*].name", equals: [registry-credentials]}
  - name: keeps other secrets
    admission:
      object:
        <<: *pod
        spec: {imagePullSecrets: [{name: vendor}], containers: [{name: app, image: registry.example.com/app:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: "$.spec.imagePullSecrets[*].name", equals: [vendor, registry-credentials]}
  - name: does not add it twice
    admission:
      object:
        <<: *pod
        spec:
          imagePullSecrets: [{name: registry-credentials}]
          containers: [{name: app, image: registry.example.com/app:1}]
    expect: {outcome: not-matched}
  - name: skips public images
    admission:
      object:
        <<: *pod
        spec: {containers: [{name: app, image: nginx:1.27}]}
    expect: {outcome: unchanged}
  - name: skips the mirror of a static Pod
    admission:
      object:
        <<: *pod
        metadata: {name: web-node-1, annotations: {kubernetes.io/config.mirror: a1b2}}
        spec: {nodeName: node-1, containers: [{name: app, image: registry.example.com/app:1}]}
    expect: {outcome: not-matched}
