# A valid object of each kind, for tests/cluster/differential/storage.rs. Model-written.
# `update` and `subresources` hold merge patches. Samples also set fields that the API server resets or drops.

# Pods
- create:
    apiVersion: v1
    kind: Pod
    metadata: {generateName: generated-, generation: 7, uid: given}
    spec:
      containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
      schedulingGates: [{name: wait}]
    status: {phase: Running, podIP: 1.2.3.4}
  update: {spec: {activeDeadlineSeconds: 5}}
  subresources:
    status: {status: {phase: Failed, qosClass: null}}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: parts}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}
  subresources:
    ephemeralcontainers: {spec: {ephemeralContainers: [{name: debug, image: shell, restartPolicy: Never}]}}
    resize: {spec: {containers: [{name: app, image: other, resources: {requests: {cpu: 2}}}]}}
- create:
    apiVersion: v1
    kind: Pod
    metadata:
      name: derived
      labels: {team: a}
      annotations:
        container.apparmor.security.beta.kubernetes.io/app: localhost/strict
        container.apparmor.security.beta.kubernetes.io/init: runtime/default
      ownerReferences: [&owner {apiVersion: v1, kind: Secret, name: a, uid: a}, *owner]
    spec:
      resources: {limits: {cpu: 1, memory: 1Gi}}
      initContainers: [{name: init, image: app}]
      containers: [{name: app, image: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {}, matchLabelKeys: [team, absent]}
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [team]}}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [team]}
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: gated}
    spec: &gated
      hostnameOverride: other
      resources: {}
      volumes:
      - {name: picture, image: {reference: a}}
      - name: projected
        projected: {sources: [{clusterTrustBundle: {name: a, path: a}}, {podCertificate: {signerName: a/b, keyType: RSA3072}}]}
      initContainers:
      - {name: init, image: app, restartPolicy: Always, resources: {limits: {cpu: 1}}}
      - {name: once, image: app, restartPolicy: Never}
      containers:
      - name: app
        image: app
        volumeMounts: [{name: picture, mountPath: /a}, {name: projected, mountPath: /b}]
        lifecycle: {stopSignal: SIGINT}
        restartPolicyRules: [{action: Restart}]
- create:
    apiVersion: v1
    kind: Pod
    metadata: {name: running}
    spec:
      containers:
      - name: app
        image: app
        env: [{name: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        lifecycle: {preStop: {sleep: {seconds: 0}}}
        securityContext: {procMount: Unmasked}
        volumeMounts: [{name: a, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled}]
      hostUsers: false
      resourceClaims: [{name: a, resourceClaimName: a}]
      securityContext: {supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
      volumes: [{name: a}]
  subresources:
    status:
      status:
        observedGeneration: 1
        conditions: [{type: Ready, status: "True", observedGeneration: 1}]
        hostIP: 1.1.1.1
        containerStatuses:
        - {name: app, image: app, stopSignal: SIGINT, resources: {}, user: {linux: {uid: 1, gid: 1}}, allocatedResourcesStatus: [{name: a}]}
- create: {apiVersion: v1, kind: PodTemplate, metadata: {name: sample}, template: {spec: *gated}}
  update: {template: {spec: {hostname: other}}}

# Workloads
- create:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: sample}
    spec: &workload
      selector: {matchLabels: {app: a}}
      template: &template {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}
    status: {replicas: 3}
  update: {}
  subresources: {status: {status: {replicas: 1, terminatingReplicas: 1}}}
- create: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: sample}, spec: *workload, status: {replicas: 3}}
  update: &slower {spec: {minReadySeconds: 3}}
  subresources: &replicas {status: {status: {replicas: 1}}}
- create:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: sample}
    spec:
      <<: *workload
      updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
      volumeClaimTemplates:
      - metadata: {name: data}
        spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  update: *slower
  subresources: *replicas
- create: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sample}, spec: *workload, status: {numberReady: 3}}
  update: {spec: {template: {spec: {hostname: other}}}}
  subresources: {status: {status: {numberReady: 1}}}
- create: {apiVersion: v1, kind: ReplicationController, metadata: {name: sample}, spec: {template: *template}}
  update: *slower
  subresources: *replicas
- create: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: sample}, data: {a: b}, revision: 1}
  update: {revision: 2}
- create:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: sample}
    spec: &job
      template: {metadata: {labels: {app: a}}, spec: &once {restartPolicy: Never, containers: [{name: app, image: app}]}}
    status: {active: 1}
  update: &suspended {spec: {suspend: true}}
  subresources: {status: {status: {active: 1}}}
- create: {apiVersion: batch/v1, kind: Job, metadata: {name: unlabelled}, spec: {template: {spec: *once}}}
- create: {apiVersion: batch/v1, kind: Job, metadata: {name: labelled, labels: {app: a}}, spec: *job}
- create:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: manual}
    spec: {<<: *job, manualSelector: true, selector: {matchLabels: {app: a}}}
- create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: sample}, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  update: *suspended
  subresources: {status: {status: {lastScheduleTime: "1999-01-01T00:00:00Z"}}}
- create:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: sample}
    spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, behavior: {scaleUp: {tolerance: 0.1}}}
    status: {desiredReplicas: 2}
  update: &wider {spec: {maxReplicas: 4}}
  subresources: {status: {status: {desiredReplicas: 1}}}
- create: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {scaleTargetRef: *target, maxReplicas: 3}}
  update: *wider
  subresources: {status: {status: {desiredReplicas: 1, currentCPUUtilizationPercentage: 7}}}
- create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: sample}, spec: {minAvailable: 1}, status: {expectedPods: 1}}
  update: {spec: {minAvailable: 2}}
  subresources: {status: {status: {expectedPods: 2}}}

# Services and networking
- create: {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {ports: [{port: 80}]}}
  update: {spec: {type: NodePort, clusterIP: null, clusterIPs: null}}
  subresources: &condition
    status: {status: {conditions: [{type: Ready, status: "True", reason: Fine, message: a, lastTransitionTime: "1999-01-01T00:00:00Z"}]}}
- create:
    apiVersion: v1
    kind: Service
    metadata: {name: balanced}
    spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{name: a, port: 80}, {name: b, port: 80, protocol: UDP}]}
  update: {spec: {type: ClusterIP}}
- create: {apiVersion: v1, kind: Service, metadata: {name: node}, spec: {type: NodePort, ports: [{port: 80}]}}
  update: {spec: {ports: [{port: 81}]}}
- create: {apiVersion: v1, kind: Service, metadata: {name: portless}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}}
- create: {apiVersion: v1, kind: Service, metadata: {name: unbound}, spec: {clusterIP: None}}
- create: {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: a}}}
  update: {spec: {type: ExternalName, externalName: example.com}}
- create: {apiVersion: v1, kind: Service, metadata: {name: external}, spec: {type: ExternalName, externalName: example.com}}
- create:
    apiVersion: v1
    kind: Service
    metadata: {name: rich}
    spec: {externalIPs: [1.1.1.1], ipFamilyPolicy: PreferDualStack, sessionAffinity: ClientIP, trafficDistribution: PreferSameNode, ports: [{port: 80}]}
  update: {spec: {externalIPs: null, ipFamilyPolicy: SingleStack}}
- create: {apiVersion: v1, kind: Endpoints, metadata: {name: sample}, subsets: [{addresses: [{ip: 2.2.2.2}, {ip: 1.1.1.1}], ports: [{port: 80}]}]}
  update: {}
- create:
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: sample}
    addressType: IPv4
    endpoints: [{addresses: [1.1.1.1], deprecatedTopology: {a: b}}]
  update: {}
- create:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: sample}
    spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}
    status: {loadBalancer: {ingress: [{ip: 1.1.1.1}]}}
  update: {spec: {ingressClassName: a}}
  subresources: {status: {status: {loadBalancer: {ingress: [{ip: 2.2.2.2}]}}}}
- create: {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: sample}, spec: {controller: example.com/a}}
  update: {spec: {parameters: {kind: A, name: a}}}
- create: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: sample}, spec: {}}
  update: {spec: {ingress: [{}]}}
- create: {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 1.1.1.1}, spec: {parentRef: {resource: services, name: a}}}
  update: {}
- create: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: sample}, spec: {cidrs: [10.7.0.0/24]}}
  update: {}
  subresources: *condition

# The rest of the core group
- create: {apiVersion: v1, kind: Namespace, metadata: {generateName: generated-}, spec: {finalizers: [example.com/a]}}
  update: {spec: {finalizers: [example.com/b]}}
  subresources: {status: {status: {conditions: [{type: A, status: "True"}]}}, finalize: {}}
- create: {apiVersion: v1, kind: Node, metadata: {name: sample}, spec: {podCIDR: 10.7.0.0/24}, status: {capacity: {cpu: 1}}}
  update: {spec: {unschedulable: true}}
  subresources: {status: {status: {capacity: {cpu: 2}}}}
- create: {apiVersion: v1, kind: ConfigMap, metadata: {name: sample, generation: 7}, data: {a: b}}
  update: {data: {a: c}}
- create: {apiVersion: v1, kind: Secret, metadata: {name: sample}, stringData: {a: b}}
  update: {stringData: {a: c}}
- create: {apiVersion: v1, kind: ServiceAccount, metadata: {name: sample}, secrets: [{name: a, namespace: b}]}
  update: {secrets: [{name: c, kind: Secret}]}
- create: {apiVersion: v1, kind: LimitRange, metadata: {name: sample}, spec: {limits: [{type: Container, max: {cpu: 9}}]}}
  update: {}
- create: {apiVersion: v1, kind: ResourceQuota, metadata: {name: sample}, spec: {scopes: [Terminating]}, status: {used: {pods: 1}}}
  update: {spec: {hard: {pods: 9}}}
  subresources: {status: {status: {used: {pods: 2}}}}
- create: {apiVersion: v1, kind: Event, metadata: {name: sample}, involvedObject: {namespace: default}}
  update: {count: 2}
- create:
    apiVersion: events.k8s.io/v1
    kind: Event
    metadata: {name: newer}
    eventTime: "1999-01-01T00:00:00.000000Z"
    reportingController: example.com/a
    reportingInstance: a
    action: a
    reason: a
    type: Normal
    regarding: {namespace: default}
  update: {}

# Storage
- create:
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: sample}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}
    status: {phase: Bound}
  update: {spec: {storageClassName: a}}
  subresources: &bound {status: {status: {phase: Bound}}}
- create:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: sample}
    spec: {<<: *claim, dataSource: {kind: PersistentVolumeClaim, name: a}}
    status: {phase: Bound}
  update: {spec: {volumeName: a}}
  subresources: *bound
- create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: cloned}, spec: {<<: *claim, dataSource: {kind: PersistentVolumeClaim, name: a}}}
  subresources: {status: {spec: {dataSourceRef: {namespace: other}}}}
- create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: odd}, spec: {<<: *claim, dataSource: {apiGroup: a.b, kind: A, name: a}}}
- create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: ref}, spec: {<<: *claim, dataSourceRef: {apiGroup: a.b, kind: A, name: a}}}
- create:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: foreign}
    spec: {<<: *claim, dataSourceRef: {apiGroup: a.b, kind: A, name: a, namespace: a}}
- create: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: sample}, provisioner: example.com/a}
  update: {allowVolumeExpansion: true}
- create: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: sample}, spec: {nodeAllocatableUpdatePeriodSeconds: 60}}
  update: {spec: {requiresRepublish: true}}
- create: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: sample}, spec: {drivers: []}}
  update: {spec: {drivers: [{name: a, nodeID: a}]}}
- create: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: sample}, storageClassName: a}
  update: {capacity: 1Gi}
- create:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: sample}
    spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
    status: {attached: true}
  update: {}
  subresources: {status: {status: {attached: true}}}
- create: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: sample}, driverName: a, parameters: {a: b}}
  update: {}

# Devices
- create: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: sample}, spec: {extendedResourceName: example.com/a}}
  update: {spec: {selectors: [{cel: {expression: "true"}}]}}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: sample}
    spec: &devices
      devices: {requests: [{name: a, exactly: {deviceClassName: a, tolerations: [{operator: Exists}], capacity: {requests: {a: 1}}}}]}
  update: {}
  subresources:
    status:
      status:
        allocation:
          allocationTimestamp: "1999-01-01T00:00:00Z"
          devices:
            results:
            - {request: a, driver: a.b, pool: a, device: a, tolerations: [{operator: Exists}], consumedCapacity: {a: 1},
              shareID: 00000000-0000-0000-0000-000000000002, bindingConditions: [A], bindingFailureConditions: [B]}
        devices: [{driver: a.b, pool: a, device: a, shareID: 00000000-0000-0000-0000-000000000002}]
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceClaim
    metadata: {name: flat}
    spec: {devices: {requests: [{name: a, deviceClassName: a}, {name: b, firstAvailable: [{name: a, deviceClassName: a}]}]}}
- create:
    apiVersion: resource.k8s.io/v1beta1
    kind: ResourceSlice
    metadata: {name: basic}
    spec: {driver: a.b, allNodes: true, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a, basic: {}}]}
- create: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: sample}, spec: {spec: *devices}}
  update: {}
- create:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: sample}
    spec:
      driver: a.b
      allNodes: true
      pool: {name: a, resourceSliceCount: 1}
      sharedCounters: [{name: a, counters: {a: {value: 1}}}]
      devices:
      - name: a
        nodeName: a
        bindsToNode: true
        allowMultipleAllocations: true
        taints: [{key: a, effect: NoSchedule}]
        capacity: {a: {value: 1, requestPolicy: {default: 1}}}
  update: {spec: {pool: {generation: 2}}}

# Access, scheduling and coordination
- create: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: sample}}
  update: &readable {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
- create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: sample, namespace: dropped}}
  update: *readable
- create: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: sample}, roleRef: &role {kind: ClusterRole, name: a}}
  update: &granted {subjects: [{kind: User, name: a}]}
- create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: sample}, roleRef: *role}
  update: *granted
- create:
    apiVersion: certificates.k8s.io/v1
    kind: CertificateSigningRequest
    metadata: {name: sample}
    spec: &request
      signerName: example.com/a
      usages: [client auth]
      username: forged
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBQ3hBSDg3bktEY2R5SHE5bE8xUwpNK0hYclhJSm9oZk4xN0dKTjJoeVpDYnZvQUF3QlFZREsyVndBMEVBakE4Rk9zMm0vNEVOYUlkSFdCU25zYnVBClZKa3I1RVBnMU1XMmg3bUV4WlEyc1B2UnZOcDBTc1R5emFLaCs3V2RmbU41d3dRY1AwTi9rNjBrMExUMkR3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  update: {spec: {usages: [server auth]}}
  subresources: {approval: {status: {conditions: [{type: Approved, status: "True"}]}}}
- create: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: failed}, spec: *request}
  subresources: {status: {status: {conditions: [{type: Failed, status: "True"}]}}}
- create: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: sample}, value: 1}
  update: {description: a}
- create: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sample}, handler: a}
  update: {overhead: {podFixed: {cpu: 1}}}
- create: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sample}, spec: {holderIdentity: a}}
  update: {spec: {holderIdentity: b}}
- create:
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {name: coordinated}
    spec: {strategy: OldestEmulationVersion, preferredHolder: a}
- create:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    metadata: {name: sample}
    spec: {priorityLevelConfiguration: {name: a}}
  update: {spec: {matchingPrecedence: 7}}
  subresources: &flow {status: {status: {conditions: [{type: A, status: "True"}]}}}
- create:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: sample}
    spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
  update: {spec: {limited: {lendablePercent: 7}}}
  subresources: *flow
- create:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    metadata: {name: whole-metadata}
    spec: {priorityLevelConfiguration: {name: a}}
  subresources: {status: {metadata: {deletionGracePeriodSeconds: 0}}}

# Extensions. The webhooks match a resource that does not exist, so nothing calls them.
- create:
    apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: sample}
    webhooks: &webhooks
    - name: a.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {service: {namespace: a, name: a}}
      rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [nothings]}]
  update: {webhooks: null}
- create: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: sample}, webhooks: *webhooks}
  update: {webhooks: null}
- create:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.local.example.com}
    spec: {group: local.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
  update: {spec: {versionPriority: 2}}
  subresources: {status: {}}
- create:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
      - name: v1
        served: true
        storage: true
        subresources: {status: {}}
        schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    status: {storedVersions: [v0]}
  update: {spec: {names: {shortNames: [wd]}}}
  subresources: {status: {}}
- create: {apiVersion: example.com/v1, kind: Widget, metadata: {name: sample, generation: 7}, spec: {size: 1}, status: {size: 1}}
  update: {spec: {size: 2}}
  subresources: {status: {status: {size: 2}}}
