about: A map literal of mixed value types.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/metadata', value: {'name': 'demo', 'generation': 1}}]"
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
  rejected: "MutatingAdmissionPolicy.admissionregistration.k8s.io \"mutate\" is invalid: spec.mutations[0].jsonPatch.expression: Invalid value: \"[JSONPatch{op: 'add', path: '/metadata', value: {'name': 'demo', 'generation': 1}}]\": compilation failed: ERROR: <input>:1:80: expected type 'string' but found 'int'\n | [JSONPatch{op: 'add', path: '/metadata', value: {'name': 'demo', 'generation': 1}}]\n | ...............................................................................^"
