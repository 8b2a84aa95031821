# What a built-in kind needs beside its required fields to be valid.
Pod:
  spec: &pod
    containers: &containers [{name: app, image: "registry.example.com/app:1.0"}]
PodTemplate:
  template: &template
    metadata: {labels: &labels {app: web}}
    spec: *pod
ReplicationController:
  spec: {template: *template}
Deployment: &workload
  spec:
    selector: &selector {matchLabels: *labels}
    template: *template
DaemonSet: *workload
ReplicaSet: *workload
StatefulSet: *workload
Job: &job
  spec:
    template:
      spec: {restartPolicy: Never, containers: *containers}
CronJob:
  spec: {schedule: "0 * * * *", jobTemplate: *job}
Service:
  spec: {selector: *labels, ports: [{name: http, port: 80}]}
Ingress:
  spec:
    rules:
    - host: web.example.com
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]
IngressClass:
  spec: {controller: example.com/ingress}
PersistentVolumeClaim:
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
PersistentVolume:
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}
HorizontalPodAutoscaler:
  spec: {maxReplicas: 100, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
PodDisruptionBudget:
  spec: {selector: *selector}
RoleBinding: &binding
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
ClusterRoleBinding: *binding
EndpointSlice: {addressType: IPv4}
