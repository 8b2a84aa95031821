about: Conversion gives zeros to the rolling update of a Deployment whose strategy is Recreate.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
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
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec: {strategy: {type: Recreate, rollingUpdate: {}}}
--- # recorded
expected:
  allowed: true
  laterError: "Deployment.apps \"demo\" is invalid: [spec.selector: Required value, spec.template.metadata.labels: Invalid value: null: `selector` does not match template `labels`, spec.template.spec.containers: Required value, spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate']"
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector: null
      strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}, type: Recreate}
      template:
        metadata: {}
        spec:
          containers: null
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {}
