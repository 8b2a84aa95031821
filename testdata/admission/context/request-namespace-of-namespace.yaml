about: request.namespace and namespaceObject when a Namespace is created.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {
                'namespace': request.?namespace.orValue('absent'),
                'absent': string(namespaceObject == null)
              }
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Namespace
    metadata:
      annotations: {absent: "true", namespace: shop}
      labels: {kubernetes.io/metadata.name: shop}
      name: shop
    spec: {}
    status: {phase: Active}
