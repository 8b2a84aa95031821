about: With IfNeeded and no other policy or plugin.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    reinvocationPolicy: IfNeeded
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {'trail': object.metadata.?annotations.trail.orValue('') + 'x'}
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: "1"}
    kind: ConfigMap
    metadata: {annotations: {trail: xx}, name: demo, namespace: default}
