about: A map that is applied to a quantity.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{spec: Object.spec{overhead: {'cpu': {'a': 1}}}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: error applying patch: failed to convert patch object to typed object: .spec.overhead.cpu: expected any scalar, got &{map[a:1]}"
  reason: Invalid
