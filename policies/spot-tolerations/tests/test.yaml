apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: spot-tolerations
spec:
  policies: [..]
  resources:
  - {apiVersion: v1, kind: Namespace, metadata: {name: batch, labels: {capacity.example.com/spot: allowed}}}
  cases:
  - name: adds the toleration
    admission:
      namespace: batch
      object: &pod {apiVersion: v1, kind: Pod, metadata: {name: job}, spec: {containers: [{name: app, image: app:1}]}}
    expect:
      outcome: mutated
      assert:
      - {path: $.spec.tolerations, equals: [{key: capacity.example.com/spot, operator: Exists, effect: NoSchedule}]}
  - name: keeps the tolerations that a cluster adds to every Pod
    defaultPlugins: true
    admission: {namespace: batch, object: *pod}
    expect:
      outcome: mutated
      assert:
      - path: $.spec.tolerations[*].key
        equals: [node.kubernetes.io/not-ready, node.kubernetes.io/unreachable, capacity.example.com/spot]
  - name: leaves a Pod that has its own
    admission:
      namespace: batch
      object:
        <<: *pod
        spec:
          tolerations: [{key: capacity.example.com/spot, value: arm}]
          containers: [{name: app, image: app:1}]
    expect: {outcome: not-matched}
  - name: leaves other namespaces
    admission: {object: *pod}
    expect: {outcome: not-matched}
