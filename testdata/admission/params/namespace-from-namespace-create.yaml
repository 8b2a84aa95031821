about: Without a namespace, for the creation of a Namespace.
resources:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings}
  data: {team: a}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'team': params.data.team}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec:
    policyName: mutate
    paramRef: {name: settings, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction"
  reason: Forbidden
