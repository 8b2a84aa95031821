about: An updated Namespace is matched on its new labels only.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [namespaces]}
      namespaceSelector: {matchLabels: {env: prod}}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  operation: UPDATE
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {env: test}}
  oldObject:
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {env: prod}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {labels: {env: test, kubernetes.io/metadata.name: shop}, name: shop, resourceVersion: "1"}
    spec: {}
    status: {phase: Active}
review:
  dryRun: true
  kind: {group: "", kind: Namespace, version: v1}
  name: shop
  namespace: shop
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {labels: {env: test, kubernetes.io/metadata.name: shop}, name: shop, resourceVersion: "1"}
    spec: {}
    status: {phase: Active}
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
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: "", kind: Namespace, version: v1}
  requestResource: {group: "", resource: namespaces, version: v1}
  resource: {group: "", resource: namespaces, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
