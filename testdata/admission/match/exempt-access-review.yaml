about: Policies do not apply to a SubjectAccessReview.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [authorization.k8s.io]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [subjectaccessreviews]
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/spec/user', value: 'other'}]"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: authorization.k8s.io/v1
    kind: SubjectAccessReview
    metadata: {}
    spec: {user: dev, nonResourceAttributes: {path: /healthz, verb: get}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: authorization.k8s.io/v1
    kind: SubjectAccessReview
    metadata: {}
    spec: {nonResourceAttributes: {path: /healthz, verb: get}, user: dev}
    status: {allowed: false}
