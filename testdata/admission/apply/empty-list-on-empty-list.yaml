about: An empty list that is applied to an empty one leaves null in a built-in object.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [storage.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [csinodes]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{drivers: []}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: storage.k8s.io/v1
    kind: CSINode
    metadata: {name: demo}
    spec: {drivers: []}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: demo}, spec: {drivers: null}}
