about: A claim's status loses the fields of features that are off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [UPDATE], resources: [resourceclaims/status]}
    validations:
    - expression: 'false'
      messageExpression: "'%s'.format([dyn(object.status)])"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  subResource: status
  oldObject:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo}
    spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo}
    spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}
    status:
      allocation:
        allocationTimestamp: '1999-01-01T00:00:00Z'
        devices: {results: [{request: a, driver: a.b, pool: a, device: a, consumedCapacity: {a: 1}, bindingConditions: [A]}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: {\"allocation\":{\"devices\":{\"results\":[{\"device\":\"a\", \"driver\":\"a.b\", \"pool\":\"a\", \"request\":\"a\"}]}}}"
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {devices: {requests: [{exactly: {allocationMode: ExactCount, count: 1, deviceClassName: a}, name: a}]}}
    status:
      allocation:
        allocationTimestamp: "1999-01-01T00:00:00Z"
        devices:
          results: [{bindingConditions: [A], consumedCapacity: {a: "1"}, device: a, driver: a.b, pool: a, request: a}]
  reason: Invalid
review:
  dryRun: true
  kind: {group: resource.k8s.io, kind: ResourceClaim, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {devices: {requests: [{exactly: {allocationMode: ExactCount, count: 1, deviceClassName: a}, name: a}]}}
    status:
      allocation:
        allocationTimestamp: "1999-01-01T00:00:00Z"
        devices:
          results: [{bindingConditions: [A], consumedCapacity: {a: "1"}, device: a, driver: a.b, pool: a, request: a}]
  oldObject:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec: {devices: {requests: [{exactly: {allocationMode: ExactCount, count: 1, deviceClassName: a}, name: a}]}}
    status: {}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: resource.k8s.io, kind: ResourceClaim, version: v1}
  requestResource: {group: resource.k8s.io, resource: resourceclaims, version: v1}
  requestSubResource: status
  resource: {group: resource.k8s.io, resource: resourceclaims, version: v1}
  subResource: status
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
