about: With matchPolicy Exact a rule for autoscaling/v2 and a v1 request.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [autoscaling], apiVersions: [v2], operations: [CREATE], resources: [horizontalpodautoscalers]}
      matchPolicy: Exact
    validations:
    - expression: 'false'
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: demo}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: demo}
      maxReplicas: 5
      targetCPUUtilizationPercentage: 60
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: demo, namespace: default}
    spec:
      maxReplicas: 5
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: demo}
      targetCPUUtilizationPercentage: 60
    status: {currentReplicas: 0, desiredReplicas: 0}
