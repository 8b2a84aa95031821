about: A status from a mutation is gone before validation.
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
        resources: [pods]
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: 'Object{status: Object.status{message: ''hello''}}'}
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
        resources: [pods]
    validations:
    - {expression: 'false', messageExpression: 'object.status.?message.orValue(''none'')'}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec:
    policyName: validate
    validationActions: [Deny]
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - {name: app, image: 'app:1'}
--- # recorded
expected:
  rejected: "ValidatingAdmissionPolicy.admissionregistration.k8s.io \"validate\" is invalid: spec.validations[0].messageExpression: Invalid value: \"object.status.?message.orValue('none')\": must evaluate to string but got dyn"
