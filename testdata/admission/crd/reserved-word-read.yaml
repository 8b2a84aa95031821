about: Fields named after reserved words are read directly.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: oddities.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Oddity, plural: oddities}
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
                namespace: {type: string}
                if: {type: string}
                max-size: {type: integer}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [oddities]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{annotations: {'namespace': object.spec.namespace, 'if': object.spec.if}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Oddity
    metadata: {name: demo}
    spec: {namespace: a, if: b, max-size: 1}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Oddity
    metadata: {annotations: {if: b, namespace: a}, name: demo, namespace: default}
    spec: {if: b, max-size: 1, namespace: a}
