about: A validation on the eviction subresource.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods/eviction]}
    validations:
    - expression: 'false'
      messageExpression: object.kind + ' of ' + request.name
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  subResource: eviction
  object:
    apiVersion: policy/v1
    kind: Eviction
    metadata: {name: demo}
  oldObject:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: Eviction of demo"
  object: {apiVersion: policy/v1, kind: Eviction, metadata: {name: demo, namespace: default}}
  reason: Invalid
review:
  dryRun: true
  kind: {group: policy, kind: Eviction, version: v1}
  name: demo
  namespace: default
  object: {apiVersion: policy/v1, kind: Eviction, metadata: {name: demo, namespace: default}}
  oldObject: null
  operation: CREATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: CreateOptions}
  requestKind: {group: policy, kind: Eviction, version: v1}
  requestResource: {group: "", resource: pods, version: v1}
  requestSubResource: eviction
  resource: {group: "", resource: pods, version: v1}
  subResource: eviction
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
