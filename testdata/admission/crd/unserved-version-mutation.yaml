about: A mutation for a group version that serves nothing is refused, whatever its failure policy.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: levers.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Lever, plural: levers}
    versions:
    - name: v1alpha7
      served: false
      storage: false
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 3}}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1alpha7], operations: [CREATE], resources: [levers]}
    failurePolicy: Ignore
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
    kind: Lever
    metadata: {name: demo}
--- # recorded
expected:
  allowed: false
  code: 503
  message: "Resource kind example.com/v1alpha7, Kind=Lever not found. There can be a delay between when CustomResourceDefinitions are created and when they are available."
  reason: ServiceUnavailable
