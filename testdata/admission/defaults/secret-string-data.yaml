about: stringData is folded into data.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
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
    kind: Secret
    metadata: {name: demo}
    data: {a: b2xk, b: a2VwdA==}
    stringData: {a: new}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: bmV3, b: "a2VwdA=="}
    kind: Secret
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    type: Opaque
