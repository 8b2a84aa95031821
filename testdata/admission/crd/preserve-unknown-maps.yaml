about: Maps below preserve-unknown-fields.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: bundles.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Bundle, plural: bundles}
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
                config: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [bundles]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{config: Object.spec.config{log: Object.spec.config.log{level: 'debug'}}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Bundle
    metadata: {name: demo}
    spec: {config: {log: {format: json}, size: 1}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Bundle
    metadata: {name: demo, namespace: default}
    spec: {config: {log: {format: json, level: debug}, size: 1}}
