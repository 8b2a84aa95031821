about: Only the old object has the label.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [configmaps]}
      objectSelector: {matchLabels: {tier: web}}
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
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
  oldObject:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo, labels: {app: demo, tier: web}}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default, resourceVersion: "1"}
review:
  dryRun: true
  kind: {group: "", kind: ConfigMap, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
  oldObject:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels: {app: demo, tier: web}
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: "", kind: ConfigMap, version: v1}
  requestResource: {group: "", resource: configmaps, version: v1}
  resource: {group: "", resource: configmaps, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
