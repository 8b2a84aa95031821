image:
  # No image is published. Build deploy/Dockerfile and push it to a registry of yours.
  repository: celadon
  # Defaults to the chart's appVersion. Put one such as 1.10 in quotes, or YAML reads it as 1.1.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Policy files by name, as text: --set-file policies.sidecar=sidecar.yaml
policies: {}
# Or the name of a ConfigMap of policy files that you keep yourself.
existingPolicyConfigMap: ""
# Policies of the library by name, each with an action: Enforce, Shadow or, for a validation, Deny, Warn or Audit.
#   disallow-host-access: Deny
#   default-resources: Shadow
#   allowed-registries: {action: Warn, params: {prefixes: [registry.k8s.io/, ghcr.io/acme/]}}
library: {}
# Also load the ConfigMaps in this namespace that have these labels, such as celadon.dev/policies=true.
# Whoever may write one is in effect a cluster admin.
policySelector: ""

# What to log, and to put in the audit log: [all], or some of denied, warned, audited, mutated, excepted and shadow.
decisionLog: []
# Warn whoever applies a workload whose Pods would be denied.
warnWorkloads: false

upgradeCheck:
  # A Job loads the policies ahead of an upgrade that changes them or the image, and stops it if they do not load.
  enabled: true

rbac:
  # Params that celadon may read, in every namespace or in some that exist. ConfigMaps in its own are always readable.
  #   - {apiGroups: [example.com], resources: [limits]}
  #   - {apiGroups: [""], resources: [configmaps], namespaces: [shop, billing]}
  params: []

webhook:
  timeoutSeconds: 10
  # Namespaces whose requests never reach celadon, beside its own.
  spareNamespaces: []
  # For both webhook configurations.
  annotations: {}

tls:
  # How long each self-managed certificate lasts. It is replaced halfway.
  lifetime: 8760h
  certManager:
    enabled: false
    # An issuer that fills in ca.crt, such as {kind: ClusterIssuer, name: internal}. If empty, the chart makes a CA.
    issuerRef: {}
  # A Secret whose ca.crt signed the API server's client certificate. If set, nobody else is served.
  clientCASecret: ""

# For an API server that cannot reach Pods' addresses. The ports below must then be free on the nodes.
hostNetwork: false
# The Pods' own ports. The API server must be able to reach the first.
ports:
  webhook: 8443
  metrics: 8080

service:
  port: 443

networkPolicy:
  # Lets only these addresses reach the webhook port. The metrics port stays open.
  enabled: false
  apiServerCIDRs: []

# If you raise one of these, raise the memory limit too: see docs/operations.md.
limits:
  maxBodyBytes: 32Mi
  maxBufferedBytes: 96Mi
  maxReviewMemory: 96Mi
  maxCachedParamBytes: 64Mi
  maxExpensiveReviews: 2

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 512Mi}

audit:
  # A CronJob that checks the cluster's objects against the policies, and keeps the failures as OpenReports.
  # The CRDs of openreports.io must be installed.
  enabled: false
  schedule: "17 * * * *"
  # What it may list, beside rbac.params, workloads, Pods, claims, Services, Ingresses and ConfigMaps.
  #   - {apiGroups: [example.com], resources: [widgets]}
  rbac: []
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 64Mi}
    limits: {memory: 512Mi}

replicas: 2
logLevel: info
extraArgs: []

metrics:
  serviceMonitor:
    enabled: false
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  dashboard:
    # A ConfigMap for Grafana's sidecar to find.
    enabled: false
    # Defaults to {grafana_dashboard: "1"}.
    labels: {}

priorityClassName: system-cluster-critical
resourceQuota:
  # Makes a quota for a system priority class. GKE admits no such Pod without one.
  enabled: true
# Added to runAsNonRoot and the default seccomp profile. Without runAsUser, the image or OpenShift chooses the user.
podSecurityContext: {}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
