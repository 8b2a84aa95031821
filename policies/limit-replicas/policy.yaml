# Caps Deployments and StatefulSets at 50 replicas. `kubectl scale` and autoscalers write the scale subresource, so it
# is matched too. A workload that is already larger may be edited, shrunk and deleted, but may not grow.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: limit-replicas
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [deployments, deployments/scale, statefulsets, statefulsets/scale]
  variables:
  - name: replicas
    expression: object.spec.?replicas.orValue(0)
  validations:
  - expression: |-
      variables.replicas <= 50 ||
      (oldObject != null && variables.replicas <= oldObject.spec.?replicas.orValue(0))
    message: a workload may have at most 50 replicas
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: limit-replicas
spec:
  policyName: limit-replicas
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
