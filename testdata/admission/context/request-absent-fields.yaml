about: Empty fields of request are absent.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [clusterroles]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            metadata: Object.metadata{
              annotations: {
                'sub': string(has(request.subResource)),
                'namespace': string(has(request.namespace)),
                'extra': string(has(request.userInfo.extra))
              }
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: demo}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {annotations: {extra: "false", namespace: "false", sub: "false"}, name: demo}
    rules: null
