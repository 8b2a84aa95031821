apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {sidecar.example.com/inject: "true"}
spec:
  initContainers:
  - {name: migrate, image: registry.example.com/migrate:2.0}
  containers:
  - {name: app, image: registry.example.com/app:2.0}
