apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: rewrite-registry
spec:
  policies: [..]
  cases:
  - name: rewrites every spelling of a mirrored registry
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          initContainers:
          - {name: setup, image: quay.io/coreos/etcd:v3.5}
          - {name: local, image: localhost:5000/tool:1}
          containers:
          - {name: short, image: nginx:1.27}
          - {name: private, image: ghcr.io/acme/app:1}
          - {name: user, image: grafana/alloy:v1}
          - {name: full, image: docker.io/library/redis:7}
    expect:
      outcome: mutated
      assert:
      - path: $.spec.initContainers[*].image
        equals: [registry.example.com/quay/coreos/etcd:v3.5, localhost:5000/tool:1]
      - path: $.spec.containers[*].image
        equals:
        - registry.example.com/docker/library/nginx:1.27
        - ghcr.io/acme/app:1
        - registry.example.com/docker/grafana/alloy:v1
        - registry.example.com/docker/library/redis:7
  - name: leaves other registries
    admission:
      object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: ghcr.io/a:1}]}}
    expect: {outcome: unchanged}
