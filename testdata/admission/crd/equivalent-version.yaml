about: A rule for v1 mutates a request for v2.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: gauges.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Gauge, plural: gauges}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {size: {type: integer}}}}
    - name: v2
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {size: {type: integer}}}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [gauges]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {'seen': string(object.apiVersion), 'requested': request.requestKind.version}
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v2
    kind: Gauge
    metadata: {name: demo}
    spec: {size: 1}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v2
    kind: Gauge
    metadata: {annotations: {requested: v2, seen: example.com/v1}, name: demo, namespace: default}
    spec: {size: 1}
