about: What a validation sees of a deletion.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [DELETE]
        resources: [configmaps]
    validations:
    - {expression: 'false', messageExpression: string(object == null) + ' ' + oldObject.metadata.name + ' ' + request.name
        + ' ' + request.options.kind}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
request:
  operation: DELETE
  oldObject:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: true demo demo DeleteOptions"
  reason: Invalid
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
