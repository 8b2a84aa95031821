about: Conversion gives every v1beta1 device its `basic`.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1beta1], operations: [CREATE], resources: [resourceslices]}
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
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: demo}
    spec: {driver: example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {labels: {mutated: "yes"}, name: demo}
    spec:
      allNodes: true
      devices: [{basic: {}, name: a}]
      driver: example.com
      pool: {generation: 0, name: a, resourceSliceCount: 1}
