about: The defaults of a CronJob.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [cronjobs]}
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
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: demo}
    spec:
      schedule: 0 * * * *
      jobTemplate:
        spec:
          template:
            metadata: {labels: {app: demo}}
            spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: batch/v1
    kind: CronJob
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      concurrencyPolicy: Allow
      failedJobsHistoryLimit: 1
      jobTemplate:
        metadata: {}
        spec:
          template:
            metadata: {labels: {app: demo}}
            spec:
              containers:
              - image: "app:1"
                imagePullPolicy: IfNotPresent
                name: app
                resources: {}
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: File
              dnsPolicy: ClusterFirst
              restartPolicy: Never
              schedulerName: default-scheduler
              securityContext: {}
              terminationGracePeriodSeconds: 30
      schedule: "0 * * * *"
      successfulJobsHistoryLimit: 3
      suspend: false
    status: {}
