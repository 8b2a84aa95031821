about: A JSON patch puts a string in an integer field.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: routes.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Route, plural: routes}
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
                backends:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, weight: {type: integer, default: 1}}
                hosts: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                steps: {type: array, items: {type: string}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [routes]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/spec/backends/0/weight', value: 'heavy'}]"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Route
    metadata: {name: demo}
    spec:
      backends: [{name: a, weight: 5}]
      hosts: [one, two]
      steps: [first]
--- # recorded
expected:
  allowed: true
  laterError: "Route.example.com \"demo\" is invalid: spec.backends[0].weight: Invalid value: \"string\": spec.backends[0].weight in body must be of type integer: \"string\""
  object:
    apiVersion: example.com/v1
    kind: Route
    metadata: {name: demo, namespace: default}
    spec: {backends: [{name: a, weight: heavy}], hosts: [one, two], steps: [first]}
