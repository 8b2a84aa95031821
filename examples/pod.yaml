apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: app
    image: nginx:1.29
  - name: cache
    image: redis:8.2
    resources:
      requests: {memory: 1Gi}
