about: The defaults of a PersistentVolumeClaim.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims]}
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
    kind: PersistentVolumeClaim
    metadata: {name: demo}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.5Gi}}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1536Mi"}}, volumeMode: Filesystem}
    status: {phase: Pending}
