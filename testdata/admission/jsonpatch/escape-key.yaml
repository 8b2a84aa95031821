about: jsonpatch.escapeKey escapes / and ~.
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
            JSONPatch{
              op: 'add',
              path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/team'),
              value: 'a'
            },
            JSONPatch{op: 'add', path: '/data/escaped', value: jsonpatch.escapeKey('a/~1b')}
          ]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: demo, labels: {app: demo, tier: web}}
    data: {a: '1'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    data: {a: "1", escaped: "a~1~01b"}
    kind: ConfigMap
    metadata: {labels: {app: demo, example.com/team: a, tier: web}, name: demo, namespace: default}
