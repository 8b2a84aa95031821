about: An Object literal in a variable.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    variables:
    - name: meta
      expression: "Object.metadata{labels: {'a': 'b'}}"
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: 'Object{metadata: variables.meta}'
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1'}
--- # recorded
expected:
  rejected: "MutatingAdmissionPolicy.admissionregistration.k8s.io \"mutate\" is invalid: spec.variables[0].expression: Invalid value: \"Object.metadata{labels: {'a': 'b'}}\": compilation failed: ERROR: <input>:1:16: undeclared reference to 'Object.metadata' (in container '')\n | Object.metadata{labels: {'a': 'b'}}\n | ...............^"
