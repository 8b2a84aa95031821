about: The empty status of a PodDisruptionBudget.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [policy], apiVersions: [v1], operations: [CREATE], resources: [poddisruptionbudgets]}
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
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: demo}
    spec: {selector: {matchLabels: {app: demo}}, minAvailable: 1}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {minAvailable: 1, selector: {matchLabels: {app: demo}}}
    status: {currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0}
