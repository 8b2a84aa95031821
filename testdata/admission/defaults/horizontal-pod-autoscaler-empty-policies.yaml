about: An empty list of policies holds back their default only until a mutation runs.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [autoscaling], apiVersions: [v2], operations: [CREATE], resources: [horizontalpodautoscalers]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: demo}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      maxReplicas: 3
      behavior: {scaleUp: {policies: []}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      behavior:
        scaleDown: {policies: [{periodSeconds: 15, type: Percent, value: 100}], selectPolicy: Max}
        scaleUp:
          policies: [{periodSeconds: 15, type: Pods, value: 4}, {periodSeconds: 15, type: Percent, value: 100}]
          selectPolicy: Max
          stabilizationWindowSeconds: 0
      maxReplicas: 3
      metrics: [{resource: {name: cpu, target: {averageUtilization: 80, type: Utilization}}, type: Resource}]
      minReplicas: 1
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    status: {currentMetrics: null, desiredReplicas: 0}
