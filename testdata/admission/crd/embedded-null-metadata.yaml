about: The null metadata of an embedded resource becomes empty.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: meters.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Meter, plural: meters}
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
                size: {type: integer}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [meters]}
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
    kind: Meter
    metadata: {name: demo}
    spec: {template: {apiVersion: v1, kind: Pod, metadata: null}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Meter
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {template: {apiVersion: v1, kind: Pod, metadata: {}}}
