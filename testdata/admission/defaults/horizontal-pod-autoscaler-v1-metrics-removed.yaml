about: A mutation cannot remove the metrics of a v1 autoscaler.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [autoscaling], apiVersions: [v1], operations: [CREATE], resources: [horizontalpodautoscalers]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          [JSONPatch{op: 'remove', path: '/spec/targetCPUUtilizationPercentage'},
           JSONPatch{op: 'remove', path: '/status'}, JSONPatch{op: 'remove', path: '/metadata/annotations'}]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: demo}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}
    status: {currentCPUUtilizationPercentage: 7}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      annotations:
        autoscaling.alpha.kubernetes.io/current-metrics: "[{\"type\":\"Resource\",\"resource\":{\"name\":\"cpu\",\"currentAverageUtilization\":7,\"currentAverageValue\":\"0\"}}]"
      name: demo
      namespace: default
    spec:
      maxReplicas: 3
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      targetCPUUtilizationPercentage: 50
    status: {currentCPUUtilizationPercentage: 7, currentReplicas: 0, desiredReplicas: 0}
