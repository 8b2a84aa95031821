about: An empty or null audit annotation is left out.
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
    auditAnnotations:
    - {key: empty, valueExpression: ''''''}
    - {key: blank, valueExpression: ''' '''}
    - {key: none, valueExpression: 'null'}
    - {key: padded, valueExpression: ''' a '''}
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
  allowed: true
  auditAnnotations: {validate/padded: a}
  object: {apiVersion: v1, data: {a: "1"}, kind: ConfigMap, metadata: {name: demo, namespace: default}}
