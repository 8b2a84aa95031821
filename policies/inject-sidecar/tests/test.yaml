apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: inject-sidecar
spec:
  policies: [..]
  cases:
  - name: puts the proxy before other init containers
    admission: {object: pod.yaml}
    expect:
      outcome: mutated
      snapshot: pod.expected.yaml
      assert:
      - {path: "$.spec.initContainers[*].name", equals: [proxy, migrate]}
  - name: injects into a Pod with no init containers
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {sidecar.example.com/inject: "true"}}
        spec: {containers: [{name: app, image: app:2.0}]}
    expect:
      outcome: mutated
      assert:
      - expression: object.spec.initContainers.map(c, c.restartPolicy) == ['Always']
  - name: leaves a Pod that has its own proxy
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {sidecar.example.com/inject: "true"}}
        spec:
          initContainers: [{name: proxy, image: proxy:0.9}]
          containers: [{name: app, image: app:2.0}]
    expect: {outcome: not-matched}
  - name: leaves a Pod whose proxy is an ordinary container
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {sidecar.example.com/inject: "true"}}
        spec: {containers: [{name: app, image: app:2.0}, {name: proxy, image: proxy:0.9}]}
    expect: {outcome: not-matched}
  - name: leaves a Pod that did not ask
    admission:
      object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app:2.0}]}}
    expect: {outcome: not-matched}
  - name: leaves a Pod of Windows host processes alone
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: agent, labels: {sidecar.example.com/inject: "true"}}
        spec:
          hostNetwork: true
          containers: [{name: agent, image: agent:1, securityContext: {windowsOptions: {hostProcess: true}}}]
    expect: {outcome: not-matched}
