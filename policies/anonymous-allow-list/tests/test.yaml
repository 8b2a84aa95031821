apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: anonymous-allow-list
spec:
  policies: [..]
  cases:
  - name: probes are left to RBAC
    access: {user: system:anonymous, verb: get, path: /readyz}
    expect: {outcome: no-opinion}
  - name: so is a single liveness check
    access: {user: system:anonymous, verb: get, path: /livez/ping}
    expect: {outcome: no-opinion}
  - name: so is a single readiness check
    access: {user: system:anonymous, verb: get, path: /readyz/etcd}
    expect: {outcome: no-opinion}
  - name: so is cluster-info
    access: {user: system:anonymous, verb: get, resource: configmaps, namespace: kube-public, name: cluster-info}
    expect: {outcome: no-opinion}
  - name: secrets are denied
    access: {user: system:anonymous, verb: list, resource: secrets}
    expect: {outcome: deny}
  - name: metrics are denied
    access: {user: system:anonymous, verb: get, path: /metrics}
    expect: {outcome: deny}
  - name: signed-in users are not affected
    access: {user: dev, verb: list, resource: secrets}
    expect: {outcome: no-opinion}
