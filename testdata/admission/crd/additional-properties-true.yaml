about: Where any additional property is allowed, a null stays, and a map loses its fields.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: bags.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Bag, plural: bags}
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
                things: {type: object, additionalProperties: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [bags]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Bag
    metadata: {name: demo}
    spec: {things: {a: null, b: {c: 1}, d: [{e: 1}]}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Bag
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {things: {a: null, b: {}, d: [{}]}}
