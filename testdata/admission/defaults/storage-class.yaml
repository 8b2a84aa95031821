about: The defaults of a StorageClass.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [storage.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [storageclasses]}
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
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: demo}
    provisioner: example.com/disk
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {labels: {mutated: "yes"}, name: demo}
    provisioner: example.com/disk
    reclaimPolicy: Delete
    volumeBindingMode: Immediate
