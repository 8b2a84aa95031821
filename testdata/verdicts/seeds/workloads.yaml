# Valid workloads. Model-written.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, finalizers: [example.com/keep]}
  spec:
    replicas: 2
    minReadySeconds: 5
    progressDeadlineSeconds: 100
    revisionHistoryLimit: 3
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: NotIn, values: [db]}]}
    template:
      metadata: {labels: {app: web, tier: front}, annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}}
      spec:
        restartPolicy: Always
        priorityClassName: absent
        containers: [{name: app, image: app, ports: [{containerPort: 80}], resources: {requests: {cpu: "1"}, limits: {cpu: "2"}}}]
        topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [hash]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: single}
  spec:
    strategy: {type: Recreate}
    selector: &selector {matchLabels: {app: web}}
    template: &template {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 1, minReadySeconds: 1, selector: *selector, template: *template}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {replicas: 1, selector: {app: web}, template: *template}}
- {apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: *template}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    revisionHistoryLimit: 1
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0%}}
    selector: *selector
    template:
      metadata: {labels: {app: web}}
      spec: {hostNetwork: true, containers: [{name: app, image: app, ports: [{containerPort: 80}]}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 3
    serviceName: db
    podManagementPolicy: Parallel
    ordinals: {start: 1}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template:
      metadata: {labels: {app: web}}
      spec:
        hostname: db
        subdomain: db
        volumes: [{name: tmp, emptyDir: {}}]
        containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}, {name: tmp, mountPath: /tmp}]}]
    volumeClaimTemplates:
    - {metadata: {name: data, labels: {use: data}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: indexed}
  spec:
    completionMode: Indexed
    completions: 10
    parallelism: 2
    backoffLimitPerIndex: 1
    maxFailedIndexes: 3
    podReplacementPolicy: Failed
    managedBy: example.com/queue
    successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
    podFailurePolicy:
      rules:
      - {action: FailIndex, onExitCodes: {containerName: app, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template: &once {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: suspended}
  spec:
    suspend: true
    backoffLimit: 2
    activeDeadlineSeconds: 60
    ttlSecondsAfterFinished: 60
    template:
      metadata: {labels: {app: web}}
      spec: {restartPolicy: OnFailure, nodeSelector: {pool: batch}, containers: [{name: app, image: app}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: manual}
  spec:
    manualSelector: true
    selector: *selector
    template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly}
  spec:
    schedule: "*/15 0-6 1,15 jan-mar MON"
    timeZone: Europe/Berlin
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 1
    jobTemplate: {metadata: {labels: {app: web}}, spec: {completions: 1, template: *once}}
