apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: default-security-context
spec:
  policies: [..]
  cases:
  - name: hardens a bare Pod
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: {initContainers: [{name: setup, image: setup:1}], containers: [{name: app, image: app:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: $.spec.securityContext.seccompProfile.type, equals: RuntimeDefault}
      - {path: $..allowPrivilegeEscalation, equals: [false, false]}
  - name: sets no profile that the old annotation contradicts
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: web, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}
        spec: {containers: [{name: app, image: app:1}]}
    expect:
      outcome: mutated
      assert:
      - {path: $.spec.securityContext, equals: {}}
  - name: respects what a Pod states
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: agent}
        spec:
          securityContext: {seccompProfile: {type: Unconfined}}
          initContainers:
          - {name: sysctl, image: setup:1, securityContext: {privileged: true}}
          containers:
          - {name: sudo, image: app:1, securityContext: {allowPrivilegeEscalation: true}}
          - {name: fuse, image: app:1, securityContext: {capabilities: {add: [SYS_ADMIN]}}}
    expect: {outcome: unchanged}
  - name: skips Windows Pods, which may not set these fields
    admission:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: iis}
        spec: {os: {name: windows}, containers: [{name: app, image: app:1}]}
    expect: {outcome: not-matched}
  - name: hardens a new debug container, and nothing that already runs
    admission:
      subResource: ephemeralcontainers
      oldObject: &running
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec: &spec
          containers: [{name: app, image: app:1}]
          ephemeralContainers: [&first {name: first, image: busybox:1.37}]
      object:
        <<: *running
        spec: {<<: *spec, ephemeralContainers: [*first, {name: second, image: busybox:1.37}]}
    expect:
      outcome: mutated
      assert:
      - {path: $..allowPrivilegeEscalation, equals: [false]}
      - {path: "$.spec.ephemeralContainers[1].securityContext", exists: true}
      - {path: $..seccompProfile, exists: false}
  - name: leaves other updates, which may not change these fields
    admission: {oldObject: *running, object: *running}
    expect: {outcome: not-matched}
