about: A null from a patch in a field with a default.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: stores.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Store, plural: stores}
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
                size: {type: integer, default: 3}
                note: {type: string}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [stores]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/spec/size'', value: null}]'}
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/spec/note'', value: string(object.spec.size)}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Store
    metadata: {name: demo}
    spec: {size: 1}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Store
    metadata: {name: demo, namespace: default}
    spec: {note: "3", size: 3}
