# Adds the pull secret `registry-credentials` to Pods that use the private registry.
# The Secret itself must exist in each namespace.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: image-pull-secret
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
  - name: uses-private-registry
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([]))
        .exists(c, c.image.startsWith('registry.example.com/'))
  - name: not-added-yet
    expression: "!object.spec.?imagePullSecrets.orValue([]).exists(s, s.?name.orValue('') == 'registry-credentials')"
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        (has(object.spec.imagePullSecrets) ? [] : [JSONPatch{op: 'add', path: '/spec/imagePullSecrets', value: []}]) + [
          JSONPatch{op: 'add', path: '/spec/imagePullSecrets/-', value: {'name': 'registry-credentials'}}
        ]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: image-pull-secret
spec:
  policyName: image-pull-secret
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
