about: A rule for a version that the CRD does not list matches nothing.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: dials.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Dial, plural: dials}
    versions:
    - {name: v3, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v4, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v9], operations: [CREATE], resources: [dials]}
    validations:
    - expression: 'false'
      messageExpression: "string(object.apiVersion) + ' ' + request.kind.version + ' ' + request.resource.version"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: example.com/v2
    kind: Dial
    metadata: {name: demo}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: example.com/v2, kind: Dial, metadata: {name: demo, namespace: default}}
