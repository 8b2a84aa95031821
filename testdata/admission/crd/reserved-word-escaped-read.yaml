about: The escaped spelling of a reserved word.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: oddities.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Oddity, plural: oddities}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                namespace: {type: string}
                if: {type: string}
                max-size: {type: integer}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [oddities]}
    validations:
    - expression: object.spec.__namespace__ == 'a'
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: example.com/v1
    kind: Oddity
    metadata: {name: demo}
    spec: {namespace: a, if: b, max-size: 1}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: expression 'object.spec.__namespace__ == 'a'' resulted in error: no such key: __namespace__"
  object:
    apiVersion: example.com/v1
    kind: Oddity
    metadata: {name: demo, namespace: default}
    spec: {if: b, max-size: 1, namespace: a}
  reason: Invalid
