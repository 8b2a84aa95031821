# Copies the `team` and `cost-center` labels of a namespace to its Pods, for cost reports and team-scoped listing.
# A Pod's own value stays. Its ReplicaSet may select by it, and would otherwise create Pods without end.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: namespace-labels
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  variables:
  - name: own
    expression: object.metadata.?labels.orValue({})
  - name: inherited
    expression: namespaceObject.metadata.?labels.orValue({})
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          metadata: Object.metadata{
            labels: {
              ?'team': variables.own[?'team'].or(variables.inherited[?'team']),
              ?'cost-center': variables.own[?'cost-center'].or(variables.inherited[?'cost-center'])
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
