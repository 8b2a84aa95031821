about: A whole value in a number field is multiplied by a double.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: caches.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Cache, plural: caches}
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
                options: {type: object, additionalProperties: {type: string}}
                selector:
                  type: object
                  x-kubernetes-map-type: atomic
                  additionalProperties: {type: string}
                pools:
                  type: object
                  additionalProperties:
                    type: object
                    properties: {nodes: {type: array, items: {type: string}}}
                ratio: {type: number}
                port: {x-kubernetes-int-or-string: true}
                note: {type: string, nullable: true}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [caches]}
    validations:
    - expression: object.spec.ratio * 2.0 < 10.0
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: example.com/v1
    kind: Cache
    metadata: {name: demo}
    spec: {ratio: 2}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: expression 'object.spec.ratio * 2.0 < 10.0' resulted in error: no such overload"
  object: {apiVersion: example.com/v1, kind: Cache, metadata: {name: demo, namespace: default}, spec: {ratio: 2}}
  reason: Invalid
