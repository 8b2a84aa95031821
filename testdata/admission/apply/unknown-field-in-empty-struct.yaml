about: A struct with no fields takes any applied field, and drops it.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [internal.apiserver.k8s.io], apiVersions: [v1alpha1], operations: [CREATE], resources: [storageversions]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{colour: 'red'}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: internal.apiserver.k8s.io/v1alpha1
    kind: StorageVersion
    metadata: {name: example.demos}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: internal.apiserver.k8s.io/v1alpha1
    kind: StorageVersion
    metadata: {name: example.demos}
    spec: {}
    status: {}
