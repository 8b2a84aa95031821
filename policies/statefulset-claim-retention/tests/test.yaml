apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: statefulset-claim-retention
spec:
  policies: [..]
  resources:
  - {apiVersion: v1, kind: Namespace, metadata: {name: preview, labels: {environment: preview}}}
  cases:
  - name: deletes claims with the StatefulSet, but not on scaling down
    admission: {namespace: preview, object: database.yaml}
    expect:
      outcome: mutated
      assert:
      - {path: $.spec.persistentVolumeClaimRetentionPolicy, equals: {whenDeleted: Delete, whenScaled: Retain}}
  - name: keeps claims everywhere else
    admission: {namespace: production, object: database.yaml}
    expect: {outcome: not-matched}
  - name: skips a StatefulSet without claims
    admission:
      namespace: preview
      object:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: cache}
        spec:
          selector: {matchLabels: {app: cache}}
          template:
            metadata: {labels: {app: cache}}
            spec: {containers: [{name: cache, image: redis:7}]}
    expect: {outcome: not-matched}
