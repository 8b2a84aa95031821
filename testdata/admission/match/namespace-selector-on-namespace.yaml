about: A new Namespace is matched on its own labels.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
      namespaceSelector: {matchLabels: {env: prod}}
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
    kind: Namespace
    metadata: {name: shop, labels: {env: prod}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {labels: {env: prod, kubernetes.io/metadata.name: shop, mutated: "yes"}, name: shop}
    spec: {}
    status: {phase: Active}
