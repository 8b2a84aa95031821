# Valid objects of the other kinds that have rules. Model-written.
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
    internalTrafficPolicy: Local
    trafficDistribution: PreferClose
    ipFamilyPolicy: SingleStack
    ipFamilies: [IPv4]
    ports:
    - {name: http, port: 80, targetPort: http, appProtocol: kubernetes.io/h2c}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
- apiVersion: v1
  kind: Service
  metadata: {name: balanced}
  spec:
    type: LoadBalancer
    loadBalancerClass: example.com/balancer
    loadBalancerSourceRanges: [10.0.0.0/8]
    allocateLoadBalancerNodePorts: false
    externalTrafficPolicy: Local
    externalIPs: [192.0.2.1]
    ports: [{port: 443}]
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: db}}}
- {apiVersion: v1, kind: Service, metadata: {name: exposed}, spec: {type: NodePort, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.example.com}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web, annotations: {kubernetes.io/ingress.class: inner}}
  spec:
    ingressClassName: inner
    defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: static}}
    tls: [{hosts: ["*.example.com"], secretName: certificate}]
    rules:
    - host: web.example.com
      http:
        paths:
        - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
        - {path: /, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec:
    podSelector: {matchLabels: {app: web}}
    policyTypes: [Ingress, Egress]
    ingress:
    - from: [{podSelector: {matchLabels: {app: api}}, namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}}]
      ports: [{port: http, protocol: TCP}]
    egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 100, endPort: 300}]
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings, labels: {app: web}, finalizers: [orphan]}
  immutable: true
  data: {app.yaml: "a: b", MODE: fast}
  binaryData: {a: aGk=}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: aGk=, tls.key: aGk=}}
- {apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, immutable: true, stringData: {username: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    storageClassName: fast
    volumeMode: Block
    volumeAttributesClassName: gold
    selector: {matchLabels: {disk: fast}}
    dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
    resources: {requests: {storage: 1Gi}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: bounded, namespace: limited}
  spec: {accessModes: [ReadWriteOncePod], volumeName: disk, resources: {requests: {storage: 1Gi}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 5
    metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - {type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 64Mi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
    - {type: External, external: {metric: {name: queue, selector: {matchLabels: {a: b}}}, target: {type: Value, value: "30"}}}
    - type: Object
      object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: "1"}}
    behavior:
      scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: plain}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web}
  spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {maxUnavailable: 1}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: reader}
  rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: "example:health"}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {aggregate: health}}]}
  rules: [{nonResourceURLs: [/healthz], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: reader}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: robot}, {apiGroup: rbac.authorization.k8s.io, kind: User, name: dev}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: health}
  roleRef: {kind: ClusterRole, name: "example:health"}
  subjects: [{kind: ServiceAccount, name: robot, namespace: default}, {kind: Group, name: ops}]
- apiVersion: v1
  kind: Namespace
  metadata: {name: team, labels: {pod-security.kubernetes.io/warn: baseline, pod-security.kubernetes.io/warn-version: v1.30}}
  spec: {finalizers: [example.com/clean]}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, annotations: {a: b}}, secrets: [{name: token}]}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: example.com/disk
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  parameters: {type: ssd}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: inner}
  spec: {controller: example.com/ingress, parameters: {apiGroup: example.com, kind: Settings, name: inner}}
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: machine}
  handler: machine
  overhead: {podFixed: {memory: 64Mi}}
  scheduling: {nodeSelector: {pool: metal}, tolerations: [{key: metal, operator: Exists}]}
