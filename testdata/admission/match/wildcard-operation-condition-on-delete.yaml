about: A match condition that reads object, for every operation, and a DELETE.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [configmaps]}
    matchConditions:
    - name: condition-1
      expression: object.metadata.name == 'demo'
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
  operation: DELETE
  oldObject:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected: {allowed: true}
review:
  dryRun: true
  kind: {group: "", kind: ConfigMap, version: v1}
  name: demo
  namespace: default
  object: null
  oldObject:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
  operation: DELETE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], kind: DeleteOptions}
  requestKind: {group: "", kind: ConfigMap, version: v1}
  requestResource: {group: "", resource: configmaps, version: v1}
  resource: {group: "", resource: configmaps, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
