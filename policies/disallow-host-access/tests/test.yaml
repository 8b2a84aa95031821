apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: disallow-host-access
spec:
  policies: [..]
  cases:
  - name: allows an ordinary Pod
    admission:
      object: &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          hostNetwork: false
          volumes: [{name: scratch, emptyDir: {}}]
          containers: &containers [{name: app, image: app:1}]
    expect: {outcome: unchanged}
  - name: refuses a privileged init container
    admission:
      object:
        <<: *pod
        spec:
          initContainers: [{name: setup, image: setup:1, securityContext: {privileged: true}}]
          containers: *containers
    expect: {outcome: denied, message: may not be privileged}
  - name: refuses the host's network
    admission:
      object: {<<: *pod, spec: {hostNetwork: true, containers: *containers}}
    expect: {outcome: denied, message: may not share}
  - name: refuses the host's processes
    admission:
      object: {<<: *pod, spec: {hostPID: true, containers: *containers}}
    expect: {outcome: denied, message: may not share}
  - name: refuses the host's IPC
    admission:
      object: {<<: *pod, spec: {hostIPC: true, containers: *containers}}
    expect: {outcome: denied, message: may not share}
  - name: refuses a hostPath volume
    admission:
      object: {<<: *pod, spec: {volumes: [{name: logs, hostPath: {path: /var/log}}], containers: *containers}}
    expect: {outcome: denied, message: hostPath}
  - name: refuses a privileged debug container
    admission:
      subResource: ephemeralcontainers
      oldObject: *pod
      object:
        <<: *pod
        spec:
          containers: *containers
          ephemeralContainers: [{name: debug, image: busybox:1.37, securityContext: {privileged: true}}]
    expect: {outcome: denied, message: may not be privileged}
  - name: spares kube-system
    admission:
      namespace: kube-system
      object: {<<: *pod, spec: {hostNetwork: true, containers: *containers}}
    expect: {outcome: not-matched}
