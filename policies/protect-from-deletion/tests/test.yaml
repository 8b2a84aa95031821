apiVersion: celadon.dev/v1alpha1
kind: PolicyTest
metadata:
  name: protect-from-deletion
spec:
  policies: [..]
  cases:
  - name: refuses to delete a protected namespace
    admission:
      operation: DELETE
      oldObject: {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {example.com/protected: "true"}}}
    expect: {outcome: denied, message: remove the label}
  - name: deletes any other
    admission:
      operation: DELETE
      oldObject: {apiVersion: v1, kind: Namespace, metadata: {name: preview}}
    expect: {outcome: unchanged}
  - name: refuses to delete a protected claim
    admission:
      operation: DELETE
      oldObject:
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, labels: {example.com/protected: "true"}}
    expect: {outcome: denied}
