about: A deleted Namespace is matched on its stored labels.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [namespaces]}
      namespaceSelector: {matchLabels: {env: prod}}
    validations:
    - expression: 'false'
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: DELETE
  oldObject:
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {env: prod}}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: failed expression: false"
  reason: Invalid
review:
  dryRun: true
  kind: {group: "", kind: Namespace, version: v1}
  name: shop
  namespace: shop
  object: null
  oldObject:
    apiVersion: v1
    kind: Namespace
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels: {env: prod, kubernetes.io/metadata.name: shop}
      name: shop
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec: {finalizers: [kubernetes]}
    status: {phase: Active}
  operation: DELETE
  options:
    apiVersion: meta.k8s.io/v1
    dryRun: [All]
    kind: DeleteOptions
    preconditions: {uid: "00000000-0000-0000-0000-000000000001"}
  requestKind: {group: "", kind: Namespace, version: v1}
  requestResource: {group: "", resource: namespaces, version: v1}
  resource: {group: "", resource: namespaces, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
