# Keeps anonymous users to the health endpoints and to what `kubeadm join` reads, whatever RBAC says.
# A listed request is not allowed outright: RBAC must still allow it.
apiVersion: celadon.dev/v1alpha1
kind: AnonymousPolicy
metadata:
  name: anonymous-allow-list
spec:
  rules:
  - verbs: [get]
    nonResourceURLs: [/healthz, /healthz/*, /livez, /livez/*, /readyz, /readyz/*]
  - verbs: [get]
    apiGroups: [""]
    resources: [configmaps]
    namespaces: [kube-public]
    resourceNames: [cluster-info]
