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
          - {name: no-owner, image: docker.io/postgres:17}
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
        - registry.example.com/docker/library/postgres:17
  - name: leaves other registries
    admission:
      object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: ghcr.io/a:1}]}}
    expect: {outcome: unchanged}
  - name: does not restart an older Pod that is relabelled
    admission:
      oldObject: &running
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {containers: [&app {name: app, image: nginx:1.27}]}
      object: {<<: *running, metadata: {name: web, labels: {reviewed: "true"}}}
    expect: {outcome: unchanged}
  - name: rewrites a changed image
    admission:
      oldObject: *running
      object: {<<: *running, spec: {containers: [{name: app, image: nginx:1.29}]}}
    expect:
      outcome: mutated
      assert:
      - {path: $..image, equals: registry.example.com/docker/library/nginx:1.29}
  - name: rewrites a debug container alone
    admission:
      subResource: ephemeralcontainers
      oldObject: *running
      object: {<<: *running, spec: {containers: [*app], ephemeralContainers: [{name: debug, image: busybox:1.37}]}}
    expect:
      outcome: mutated
      assert:
      - {path: $..image, equals: [nginx:1.27, registry.example.com/docker/library/busybox:1.37]}
  - name: changes nothing while no mirror is listed
    resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: registry-mirrors, namespace: policy-settings}}
    admission: {object: *running}
    expect: {outcome: unchanged}
