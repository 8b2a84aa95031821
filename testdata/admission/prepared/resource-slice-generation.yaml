about: A field that is dropped still starts a new generation of a ResourceSlice.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [UPDATE], resources: [resourceslices]}
    validations:
    - expression: 'false'
      messageExpression: "string(object.metadata.generation)"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  oldObject:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: demo}
    spec: {driver: example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a}]}
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: demo}
    spec: {driver: example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a, nodeName: b}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: 2"
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: demo, resourceVersion: "1"}
    spec:
      allNodes: true
      devices: [{name: a, nodeName: b}]
      driver: example.com
      pool: {generation: 0, name: a, resourceSliceCount: 1}
  reason: Invalid
review:
  dryRun: true
  kind: {group: resource.k8s.io, kind: ResourceSlice, version: v1}
  name: demo
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: demo, resourceVersion: "1"}
    spec:
      allNodes: true
      devices: [{name: a, nodeName: b}]
      driver: example.com
      pool: {generation: 0, name: a, resourceSliceCount: 1}
  oldObject:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      name: demo
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec:
      allNodes: true
      devices: [{name: a}]
      driver: example.com
      pool: {generation: 0, name: a, resourceSliceCount: 1}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: resource.k8s.io, kind: ResourceSlice, version: v1}
  requestResource: {group: resource.k8s.io, resource: resourceslices, version: v1}
  resource: {group: resource.k8s.io, resource: resourceslices, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
