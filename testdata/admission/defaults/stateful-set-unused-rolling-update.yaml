about: Conversion gives zeros to the rolling update of a StatefulSet whose strategy is OnDelete.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [statefulsets]}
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
    kind: StatefulSet
    metadata: {name: demo}
    spec: {updateStrategy: {type: OnDelete, rollingUpdate: {}}}
--- # recorded
expected:
  allowed: true
  laterError: "StatefulSet.apps \"demo\" is invalid: [spec.updateStrategy.rollingUpdate: Invalid value: {\"Partition\":0,\"MaxUnavailable\":null}: only allowed for updateStrategy 'RollingUpdate', spec.selector: Required value, spec.template.metadata.labels: Invalid value: null: `selector` does not match template `labels`, spec.template.spec.containers: Required value]"
  object:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
      podManagementPolicy: OrderedReady
      replicas: 1
      revisionHistoryLimit: 10
      selector: null
      serviceName: ""
      template:
        metadata: {}
        spec:
          containers: null
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      updateStrategy: {rollingUpdate: {partition: 0}, type: OnDelete}
    status: {availableReplicas: 0, replicas: 0}
