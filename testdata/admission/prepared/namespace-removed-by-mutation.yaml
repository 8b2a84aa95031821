about: The namespace returns before validation.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [CREATE]
        resources: [configmaps]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''remove'', path: ''/metadata/namespace''}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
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
    - {expression: 'false', messageExpression: 'object.metadata.?namespace.orValue(''none'')'}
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
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  rejected: "ValidatingAdmissionPolicy.admissionregistration.k8s.io \"validate\" is invalid: spec.validations[0].messageExpression: Invalid value: \"object.metadata.?namespace.orValue('none')\": must evaluate to string but got dyn"
