apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: no-default-token
spec:
  policies: [..]
  cases:
  - name: turns the mount off
    admission:
      object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
    expect:
      outcome: mutated
      assert:
      - {path: $.automountServiceAccountToken, equals: false}
  - name: respects a stated choice
    admission:
      object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, automountServiceAccountToken: true}
    expect: {outcome: not-matched}
  - name: leaves other accounts
    admission:
      object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: operator}}
    expect: {outcome: not-matched}
