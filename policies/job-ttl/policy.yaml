# Has finished Jobs deleted after a day. Jobs with an owner are skipped: a CronJob keeps its own history.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: job-ttl
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
  matchConditions:
  - name: has-no-owner
    expression: "!has(object.metadata.ownerReferences)"
  reinvocationPolicy: Never
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: "Object{spec: Object.spec{ttlSecondsAfterFinished: object.spec.?ttlSecondsAfterFinished.orValue(86400)}}"
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: job-ttl
spec:
  policyName: job-ttl
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
