about: A patch gives a custom resource a version that its CRD lacks.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: indexes.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Index, plural: indexes}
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
        resources: [indexes]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''replace'', path: ''/kind'', value: ''Other''}, JSONPatch{op: ''replace'',
          path: ''/apiVersion'', value: ''example.com/v9''}]'}
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: ''add'', path: ''/spec/note'', value: object.kind + '' '' + object.apiVersion}]'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Index
    metadata: {name: demo}
    spec: {}
--- # recorded
expected:
  allowed: false
  code: 500
  message: "failed to convert object: request to convert CR from an invalid group/version: example.com/v9"
  reason: InternalError
