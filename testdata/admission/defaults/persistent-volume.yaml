about: The defaults of a PersistentVolume.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumes]}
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
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: demo}
    spec:
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      hostPath: {path: /data}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: PersistentVolume
    metadata: {labels: {mutated: "yes"}, name: demo}
    spec:
      accessModes: [ReadWriteOnce]
      capacity: {storage: "1Gi"}
      hostPath: {path: /data, type: ""}
      persistentVolumeReclaimPolicy: Retain
      volumeMode: Filesystem
    status: {phase: Pending}
