apiVersion: v1
kind: ConfigMap
metadata:
  name: allowed-registries
  namespace: policy-settings
data:
  # End each with a slash, or registry.example.com.other.net would pass.
  prefixes: |
    registry.example.com/
    registry.k8s.io/
