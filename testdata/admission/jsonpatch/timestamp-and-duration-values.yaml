about: Timestamps and durations become JSON strings.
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
        expression: |-
          [
            JSONPatch{op: 'add', path: '/data/at', value: timestamp('2024-05-06T07:08:09Z')},
            JSONPatch{op: 'add', path: '/data/for', value: duration('90m')}
          ]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo}
    data: {a: '1', b: '2'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: "1", at: "2024-05-06T07:08:09Z", b: "2", for: "5400s"}
    kind: ConfigMap
    metadata: {name: demo, namespace: default}
