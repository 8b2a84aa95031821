# Copies the `team` and `cost-center` labels of a namespace to its Pods, for cost reports and team-scoped listing.
# The namespace's value wins, so a Pod cannot bill another team.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: namespace-labels
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          metadata: Object.metadata{
            labels: {
              ?'team': namespaceObject.metadata.?labels[?'team'],
              ?'cost-center': namespaceObject.metadata.?labels[?'cost-center']
            }
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: namespace-labels
spec:
  policyName: namespace-labels
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
