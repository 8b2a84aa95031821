# One workload for each thing that a controller adds, drops or replaces. A real controller manager is the judge.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: deployment
  labels: {own: label}
  annotations: {note: inherited, kubectl.kubernetes.io/last-applied-configuration: "{}"}
spec:
  replicas: 2
  minReadySeconds: 3
  selector:
    matchExpressions: [{key: app, operator: In, values: [deployment]}]
  template:
    metadata: {name: ignored, labels: {app: deployment}, annotations: {a: b}, finalizers: [example.com/keep]}
    spec:
      containers: [{name: a, image: "a:1", resources: {limits: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: replicaset}
spec:
  selector: {matchLabels: {app: replicaset}}
  template:
    metadata: {labels: {app: replicaset}}
    spec: {automountServiceAccountToken: false, containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: controller}
spec:
  template:
    metadata: {labels: {app: controller}}
    spec: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}]}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: statefulset}
spec:
  serviceName: peers
  ordinals: {start: 3}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector: {matchLabels: {app: statefulset}}
  template:
    metadata: {labels: {app: statefulset, other: label}}
    spec:
      hostname: replaced
      containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: scratch, emptyDir: {}}, {name: data, emptyDir: {}}]
  volumeClaimTemplates:
  - metadata: {name: data, labels: {tier: fast}, annotations: {a: b}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: daemonset}
spec:
  selector: {matchLabels: {app: daemonset}}
  template:
    metadata: {labels: {app: daemonset}}
    spec:
      hostNetwork: true
      containers: [{name: a, image: a}]
      tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: absent, operator: DoesNotExist}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 1
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: i, image: i, env: [{name: JOB_COMPLETION_INDEX, value: own}]}]
      containers: [{name: a, image: a, env: [{name: A, value: b}]}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cronjob, labels: {own: label}}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate:
    metadata: {labels: {of: job}, annotations: {a: b}}
    spec:
      template:
        metadata: {labels: {of: pod}}
        spec: {restartPolicy: OnFailure, containers: [{name: a, image: a}]}
