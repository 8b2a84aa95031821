about: Validation sees the generated name in the request.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [CREATE]
        resources: [configmaps]
    validations:
    - {expression: request.name == object.metadata.name && request.name.size() == 10}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {generateName: demo-}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: demo-, namespace: default}}
