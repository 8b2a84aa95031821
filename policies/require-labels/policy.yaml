# Requires new workloads to say what they are and who owns them. Older ones may be edited, but may not lose a label.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: require-labels
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [deployments, statefulsets, daemonsets]
  variables:
  - name: required
    expression: |-
      ['app.kubernetes.io/name', 'team']
        .filter(key, oldObject == null || oldObject.metadata.?labels[?key].orValue('') != '')
  - name: missing
    expression: variables.required.filter(key, object.metadata.?labels[?key].orValue('') == '')
  validations:
  - expression: size(variables.missing) == 0
    message: a required label is missing
    messageExpression: "'add these labels: ' + variables.missing.join(', ')"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: require-labels
spec:
  policyName: require-labels
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
