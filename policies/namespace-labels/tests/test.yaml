apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: namespace-labels
spec:
  policies: [..]
  resources:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {team: a, cost-center: "4711", tier: gold}}
  cases:
  - name: copies the two labels to a Pod that has none
    admission:
      namespace: shop
      object: &pod {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app:1}]}}
    expect:
      outcome: mutated
      assert:
      - {path: $.metadata.labels, equals: {team: a, cost-center: "4711"}}
  - name: keeps the Pod's own value
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: shop, labels: {app: web, team: b}}
        spec: {containers: [{name: app, image: app:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: $.metadata.labels, equals: {app: web, team: b, cost-center: "4711"}}
  - name: adds nothing in a namespace without them
    admission: {object: *pod}
    expect: {outcome: unchanged}
