about: Further down, an empty map does not equal null.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: caches.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Cache, plural: caches}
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
                a: {x-kubernetes-preserve-unknown-fields: true}
                b: {x-kubernetes-preserve-unknown-fields: true}
                c: {x-kubernetes-preserve-unknown-fields: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [caches]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''test'', path: ''/spec'', value: {''a'': null}}, JSONPatch{op: ''add'', path:
          ''/metadata/labels'', value: {''ran'': ''yes''}}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Cache
    metadata: {name: demo}
    spec:
      a: {}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: example.com/v1, kind: Cache, metadata: {name: demo, namespace: default}, spec: {a: {}}}
