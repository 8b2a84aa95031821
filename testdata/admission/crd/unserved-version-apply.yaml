about: An apply configuration finds no type for an unserved version.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: knobs.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Knob, plural: knobs}
    versions:
    - name: v1
      served: false
      storage: false
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 3}}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: others.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Other, plural: others}
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [knobs]}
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
    apiVersion: example.com/v2
    kind: Knob
    metadata: {name: demo}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: error applying patch: failed to convert patch object to typed object: no corresponding type for example.com/v1, Kind=Knob"
  reason: Invalid
