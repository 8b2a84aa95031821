about: Later mutations see the kind that a patch gave a custom resource, and then its own comes back.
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
        resources: [caches]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''replace'', path: ''/kind'', value: ''Other''}]'}
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/spec/note'', value: object.kind}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Cache
    metadata: {name: demo}
    spec: {}
--- # recorded
expected:
  allowed: true
  laterError: "Other.example.com \"demo\" is invalid: kind: Invalid value: \"Other\": must be Cache"
  object: {apiVersion: example.com/v1, kind: Cache, metadata: {name: demo, namespace: default}, spec: {note: Other}}
