about: The defaults of a LimitRange follow from max.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}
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
    kind: LimitRange
    metadata: {name: demo}
    spec: {limits: [{type: Container, max: {cpu: 2}}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: LimitRange
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {limits: [{default: {cpu: "2"}, defaultRequest: {cpu: "2"}, max: {cpu: "2"}, type: Container}]}
