about: What is neither a schema nor a list, where a CRD takes either.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [customresourcedefinitions]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/metadata/labels'', value: {''ran'': ''yes''}}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: odds.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Odd, plural: odds}
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            dependencies:
              a: 1
              b: []
              c: [a]
              d: x
            properties:
              e: {items: 1}
              f:
                items: []
--- # recorded
expected:
  allowed: true
  laterError: "CustomResourceDefinition.apiextensions.k8s.io \"odds.example.com\" is invalid: spec.validation.openAPIV3Schema.dependencies: Forbidden: dependencies is not supported"
  object:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {labels: {ran: "yes"}, name: odds.example.com}
    spec:
      conversion: {strategy: None}
      group: example.com
      names: {kind: Odd, listKind: OddList, plural: odds, singular: odd}
      scope: Namespaced
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            dependencies: {a: null, b: null, c: [a], d: null}
            properties: {e: {}, f: {}}
            type: object
        served: true
        storage: true
    status: {acceptedNames: {kind: "", plural: ""}, conditions: null, storedVersions: [v1]}
