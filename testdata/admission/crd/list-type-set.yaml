about: A set merges.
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
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{hosts: ['three', 'one']}}"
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
  object:
    apiVersion: example.com/v1
    kind: Route
    metadata: {name: demo, namespace: default}
    spec: {backends: [{name: a, weight: 5}], hosts: [three, one, two], steps: [first]}
