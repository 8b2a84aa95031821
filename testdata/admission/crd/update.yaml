about: An update of a custom resource.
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
      - {apiGroups: [example.com], apiVersions: [v1], operations: [UPDATE], resources: [routes]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: 'Object{spec: Object.spec{hosts: [oldObject.spec.hosts[1]]}}'
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  operation: UPDATE
  object:
    apiVersion: example.com/v1
    kind: Route
    metadata: {name: demo}
    spec: {hosts: [one]}
  oldObject:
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
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {hosts: [one, two]}
review:
  dryRun: true
  kind: {group: example.com, kind: Route, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: example.com/v1
    kind: Route
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {hosts: [one]}
  oldObject:
    apiVersion: example.com/v1
    kind: Route
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec: {backends: [{name: a, weight: 5}], hosts: [one, two], steps: [first]}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: example.com, kind: Route, version: v1}
  requestResource: {group: example.com, resource: routes, version: v1}
  resource: {group: example.com, resource: routes, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
