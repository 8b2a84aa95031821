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
  # The API server refuses a static Pod's mirror if it refers to a Secret.
  - name: not-a-mirror-pod
    expression: "!object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue()"
  - name: not-added-yet
    expression: "!object.spec.?imagePullSecrets.orValue([]).exists(s, s.?name.orValue('') == 'registry-credentials')"
  # Not a condition: a policy that does not match is not run again when another adds a container or rewrites an image.
  variables:
  - name: usesPrivateRegistry
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([]))
        .exists(c, c.image.startsWith('registry.example.com/'))
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        !variables.usesPrivateRegistry ? [] :
          (has(object.spec.imagePullSecrets) ? [] : [JSONPatch{op: 'add', path: '/spec/imagePullSecrets', value: []}]) +
          [JSONPatch{op: 'add', path: '/spec/imagePullSecrets/-', value: {'name': 'registry-credentials'}}]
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
