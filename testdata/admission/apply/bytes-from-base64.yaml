about: A bytes field given as base64 text.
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
        expression: "Object{data: {'key': 'aGVsbG8='}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: Secret
    metadata: {name: demo}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {key: "aGVsbG8="}
    kind: Secret
    metadata: {name: demo, namespace: default}
    type: Opaque
