# Keeps the label `team` true in the namespace `shared`, since policy.yaml rests on it.
#
# A member of one team need not write the label. A member of several must.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: stamp-owner
spec:
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods, services, configmaps, secrets]}
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments, replicasets, statefulsets]}
    - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
  matchConditions:
  - name: by-a-member
    expression: request.userInfo.?groups.orValue([]).exists(group, group.startsWith('team-'))
  variables:
  - name: teams
    expression: request.userInfo.?groups.orValue([]).map(group, group.startsWith('team-'), group.substring(5))
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >
        size(variables.teams) != 1 || object.metadata.?labels.team.hasValue() ? Object{} :
        Object{metadata: Object.metadata{labels: {'team': variables.teams[0]}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: stamp-owner
spec:
  policyName: stamp-owner
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: shared}
---
# Controllers create a workload's Pods, so those get the label from the template.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: stamp-owner-on-templates
spec:
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, replicasets, statefulsets]}
    - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}
  matchConditions:
  - name: by-a-member
    expression: request.userInfo.?groups.orValue([]).exists(group, group.startsWith('team-'))
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >
        !object.metadata.?labels.team.hasValue() || object.?spec.template.metadata.labels.team.hasValue() ? Object{} :
        Object{spec: Object.spec{template: Object.spec.template{
          metadata: Object.spec.template.metadata{labels: {'team': object.metadata.?labels.team.orValue('')}}
        }}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: stamp-owner-on-templates
spec:
  policyName: stamp-owner-on-templates
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: shared}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: keep-owner
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, services, configmaps, secrets]}
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, replicasets, statefulsets]}
    - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}
  variables:
  - name: teams
    expression: request.userInfo.?groups.orValue([]).map(group, group.startsWith('team-'), group.substring(5))
  - name: owner
    expression: object.metadata.?labels.team.orValue('')
  - name: previous
    expression: "oldObject == null ? '' : oldObject.metadata.?labels.team.orValue('')"
  validations:
  - expression: oldObject != null || size(variables.teams) == 0 || variables.owner in variables.teams
    messageExpression: "'the label team must be one of your teams: ' + variables.teams.join(', ')"
    reason: Forbidden
  - expression: >
      variables.previous == '' || variables.previous == variables.owner ||
      'system:masters' in request.userInfo.?groups.orValue([])
    message: the label team cannot be changed or removed
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: keep-owner
spec:
  policyName: keep-owner
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: shared}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: keep-owner-on-templates
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, replicasets, statefulsets]}
    - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}
  matchConditions:
  - name: by-a-member
    expression: request.userInfo.?groups.orValue([]).exists(group, group.startsWith('team-'))
  validations:
  - expression: object.?spec.template.metadata.labels.team == object.metadata.?labels.team
    message: the Pod template's label team must be that of the workload
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: keep-owner-on-templates
spec:
  policyName: keep-owner-on-templates
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: shared}
