apiVersion: v1
kind: Pod
metadata:
  labels:
    sidecar.example.com/inject: "true"
  name: web
  namespace: default
spec:
  containers:
  - image: registry.example.com/app:2.0
    imagePullPolicy: IfNotPresent
    name: app
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  initContainers:
  - image: registry.example.com/proxy:1.8.2
    imagePullPolicy: IfNotPresent
    name: proxy
    resources: {}
    restartPolicy: Always
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  - image: registry.example.com/migrate:2.0
    imagePullPolicy: IfNotPresent
    name: migrate
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
status: {}
