about: A Namespace as params.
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
    - {expression: 'false', messageExpression: 'params.status.phase + '' '' + params.spec.finalizers[0]'}
    paramKind: {apiVersion: v1, kind: Namespace}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
    paramRef: {name: default, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: Active kubernetes"
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
  reason: Invalid
