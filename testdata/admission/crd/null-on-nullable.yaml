about: A CEL null is refused even in a nullable field.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: shards.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Shard, plural: shards}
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
                note: {type: string, nullable: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [shards]
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: 'Object{spec: Object.spec{note: null}}'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Shard
    metadata: {name: demo}
    spec: {note: x}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: error applying patch: failed to convert patch object to typed object: .spec.note: expected string, got &value.valueUnstructured{Value:0}"
  reason: Invalid
