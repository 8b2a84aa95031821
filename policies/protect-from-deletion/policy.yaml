# Refuses to delete a namespace or a volume claim while it is labelled `example.com/protected: "true"`.
# Label a protected claim's namespace too: deleting that would remove all else in it, and then wait for the claim.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: protect-from-deletion
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [namespaces, persistentvolumeclaims]}
  validations:
  - expression: oldObject.metadata.?labels[?'example.com/protected'].orValue('') != 'true'
    message: this object is protected; remove the label example.com/protected first
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: protect-from-deletion
spec:
  policyName: protect-from-deletion
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
