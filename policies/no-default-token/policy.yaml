# Stops mounting an API token into Pods that run as the `default` service account.
# A Pod that needs the API can still set automountServiceAccountToken, or use an account of its own.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: no-default-token
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [serviceaccounts]}
  matchConditions:
  - name: is-default
    expression: object.metadata.?name.orValue('') == 'default'
  - name: not-stated
    expression: "!has(object.automountServiceAccountToken)"
  reinvocationPolicy: Never
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: "Object{automountServiceAccountToken: false}"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: no-default-token
spec:
  policyName: no-default-token
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
