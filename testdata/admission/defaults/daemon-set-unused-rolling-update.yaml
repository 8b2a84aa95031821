about: Conversion gives zeros to the rolling update of a DaemonSet whose strategy is OnDelete.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [daemonsets]}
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
    kind: DaemonSet
    metadata: {name: demo}
    spec: {updateStrategy: {type: OnDelete, rollingUpdate: {}}}
--- # recorded
expected:
  allowed: true
  laterError: "DaemonSet.apps \"demo\" is invalid: [spec.template.metadata.labels: Invalid value: null: `selector` does not match template `labels`, spec.template.spec.containers: Required value]"
  object:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {deprecated.daemonset.template.generation: "0"}
      labels: {mutated: "yes"}
      name: demo
      namespace: default
    spec:
      revisionHistoryLimit: 10
      selector: null
      template:
        metadata: {}
        spec:
          containers: null
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}, type: OnDelete}
    status: {currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
