apiVersion: v1
kind: ConfigMap
metadata:
  name: registry-mirrors
  namespace: policy-settings
data:
  docker.io: registry.example.com/docker
  quay.io: registry.example.com/quay
