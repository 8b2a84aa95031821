apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: default-resources
spec:
  policies: [..]
  cases:
  - name: fills in only what is missing
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          initContainers: [{name: setup, image: setup:1}]
          containers:
          - {name: bare, image: app:1}
          - {name: cpu-only, image: app:1, resources: {requests: {cpu: 250m}}}
    expect:
      outcome: mutated
      assert:
      - {path: "$.spec.initContainers[0].resources.requests", equals: {cpu: 50m, memory: 64Mi}}
      - path: $.spec.containers[*].resources.requests
        equals: [{cpu: 100m, memory: 128Mi}, {cpu: 250m, memory: 128Mi}]
  - name: never requests more than a small limit
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {containers: [{name: app, image: app:1, resources: {limits: {cpu: 10m, memory: 16Mi}}}]}
    expect: {outcome: unchanged}
  - name: leaves a Pod that has one budget for all its containers
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {resources: {limits: {memory: 64Mi}}, containers: [{name: app, image: app:1}]}
    expect: {outcome: not-matched}
