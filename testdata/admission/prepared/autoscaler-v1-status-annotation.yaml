about: An update of a v1 autoscaler loses the status that was sent, and the annotation that shows it.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [autoscaling], apiVersions: [v1], operations: [UPDATE], resources: [horizontalpodautoscalers]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.metadata.annotations))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  oldObject:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: demo}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: demo}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
    status: {currentCPUUtilizationPercentage: 7}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: false"
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      annotations:
        autoscaling.alpha.kubernetes.io/current-metrics: "[{\"type\":\"Resource\",\"resource\":{\"name\":\"cpu\",\"currentAverageUtilization\":7,\"currentAverageValue\":\"0\"}}]"
      name: demo
      namespace: default
      resourceVersion: "1"
    spec:
      maxReplicas: 3
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      targetCPUUtilizationPercentage: 80
    status: {currentCPUUtilizationPercentage: 7, currentReplicas: 0, desiredReplicas: 0}
  reason: Invalid
review:
  dryRun: true
  kind: {group: autoscaling, kind: HorizontalPodAutoscaler, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      annotations:
        autoscaling.alpha.kubernetes.io/current-metrics: "[{\"type\":\"Resource\",\"resource\":{\"name\":\"cpu\",\"currentAverageUtilization\":7,\"currentAverageValue\":\"0\"}}]"
      name: demo
      namespace: default
      resourceVersion: "1"
    spec:
      maxReplicas: 3
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      targetCPUUtilizationPercentage: 80
    status: {currentCPUUtilizationPercentage: 7, currentReplicas: 0, desiredReplicas: 0}
  oldObject:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec:
      maxReplicas: 3
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      targetCPUUtilizationPercentage: 80
    status: {currentReplicas: 0, desiredReplicas: 0}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: autoscaling, kind: HorizontalPodAutoscaler, version: v1}
  requestResource: {group: autoscaling, resource: horizontalpodautoscalers, version: v1}
  resource: {group: autoscaling, resource: horizontalpodautoscalers, version: v1}
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
