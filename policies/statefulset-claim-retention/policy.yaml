# In namespaces labelled `environment: preview`, deletes the volume claims of a StatefulSet along with it.
# By default they stay, and so does the bill. Scaling down still keeps them.
# A stated `Retain` is replaced too, since a policy cannot tell it from the API server's default.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: statefulset-claim-retention
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [statefulsets]}
    namespaceSelector:
      matchLabels: {environment: preview}
  matchConditions:
  - name: has-claims
    expression: has(object.spec.volumeClaimTemplates)
  reinvocationPolicy: Never
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            persistentVolumeClaimRetentionPolicy: Object.spec.persistentVolumeClaimRetentionPolicy{whenDeleted: 'Delete'}
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: statefulset-claim-retention
spec:
  policyName: statefulset-claim-retention
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
