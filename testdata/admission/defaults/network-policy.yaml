about: policyTypes and protocols of a NetworkPolicy.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [networkpolicies]}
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
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: demo}
    spec: {podSelector: {}, egress: [{ports: [{port: 53}]}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec: {egress: [{ports: [{port: 53, protocol: TCP}]}], podSelector: {}, policyTypes: [Ingress, Egress]}
