about: A VolumeAttachment's error loses its code, whose feature is off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [storage.k8s.io], apiVersions: [v1], operations: [UPDATE], resources: [volumeattachments/status]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.status.attachError.errorCode))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  subResource: status
  oldObject:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: demo}
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
  object:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: demo}
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
    status: {attached: false, attachError: {errorCode: 2}}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: false"
  object:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: demo, resourceVersion: "1"}
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
    status: {attachError: {errorCode: 2, time: null}, attached: false}
  reason: Invalid
review:
  dryRun: true
  kind: {group: storage.k8s.io, kind: VolumeAttachment, version: v1}
  name: demo
  object:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: demo, resourceVersion: "1"}
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
    status: {attachError: {errorCode: 2, time: null}, attached: false}
  oldObject:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      name: demo
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
    status: {attached: false}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: storage.k8s.io, kind: VolumeAttachment, version: v1}
  requestResource: {group: storage.k8s.io, resource: volumeattachments, version: v1}
  requestSubResource: status
  resource: {group: storage.k8s.io, resource: volumeattachments, version: v1}
  subResource: status
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
