about: A claim keeps its tolerations, though device taints are off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [resourceclaims]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.spec.devices.requests[0].exactly.tolerations))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo}
    spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a, tolerations: [{operator: Exists}]}}]}}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: true"
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo, namespace: default}
    spec:
      devices:
        requests:
        - exactly: {allocationMode: ExactCount, count: 1, deviceClassName: a, tolerations: [{operator: Exists}]}
          name: a
    status: {}
  reason: Invalid
