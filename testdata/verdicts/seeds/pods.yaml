# Valid Pods, which between them use most fields. Model-written.
- apiVersion: v1
  kind: Pod
  metadata:
    name: containers
    labels: {app: web, example.com/tier: front}
    annotations: {example.com/note: any text, controller.kubernetes.io/pod-deletion-cost: "5"}
    finalizers: [example.com/keep]
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u1, controller: true}]
  spec:
    terminationGracePeriodSeconds: 40
    activeDeadlineSeconds: 100
    initContainers:
    - {name: init, image: "init:1", ports: [{containerPort: 80, hostPort: 80}]}
    - {name: sidecar, image: proxy, restartPolicy: Always, startupProbe: {grpc: {port: 9000}, successThreshold: 1}}
    containers:
    - name: app
      image: "app:1"
      imagePullPolicy: Always
      terminationMessagePolicy: FallbackToLogsOnError
      ports: [{name: http, containerPort: 8080, hostPort: 80, protocol: TCP}, {name: dns, containerPort: 53, protocol: UDP}]
      env:
      - {name: PLAIN, value: x}
      - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
      - {name: LABEL, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
      - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
      - {name: KEY, valueFrom: {secretKeyRef: {name: secret, key: tls.key}}}
      - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode, optional: true}}}
      envFrom: [{prefix: A_, configMapRef: {name: settings}}, {secretRef: {name: secret}}]
      livenessProbe:
        httpGet: {path: /live, port: http, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 3
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2, periodSeconds: 5}
      lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 35}}}
    - {name: other, image: other, ports: [{containerPort: 81, hostPort: 81, hostIP: 1.2.3.4}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: resources}
  spec:
    restartPolicy: OnFailure
    resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: each}]
    containers:
    - name: app
      image: app
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
      resources:
        requests: {cpu: 250m, memory: 64Mi, ephemeral-storage: 1Gi, example.com/gpu: "1"}
        limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: "1"}
        claims: [{name: gpu}, {name: nic, request: first}]
- apiVersion: v1
  kind: Pod
  metadata: {name: pod-level}
  spec:
    resources: {requests: {cpu: 300m, memory: 64Mi}, limits: {cpu: "2", memory: 100Mi}}
    initContainers: [{name: side, image: side, restartPolicy: Always, resources: {requests: {cpu: 100m}}}]
    containers: [{name: app, image: app, resources: {requests: {cpu: 200m}, limits: {cpu: "1"}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: volumes}
  spec:
    serviceAccountName: default
    containers:
    - name: app
      image: app
      securityContext: {privileged: true}
      volumeDevices: [{name: claim, devicePath: /dev/block}]
      volumeMounts:
      - {name: tmp, mountPath: /tmp, subPath: own}
      - {name: host, mountPath: /host, mountPropagation: Bidirectional}
      - {name: settings, mountPath: /etc/app, readOnly: true, recursiveReadOnly: Enabled, subPathExpr: $(POD)}
    volumes:
    - {name: tmp, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: dir/a, mode: 256}]}}
    - {name: secret, secret: {secretName: secret, items: [{key: a, path: a}]}}
    - {name: claim, persistentVolumeClaim: {claimName: data}}
    - name: facts
      downwardAPI:
        items:
        - {path: labels, fieldRef: {fieldPath: metadata.labels}}
        - {path: cpu, resourceFieldRef: {containerName: app, resource: requests.cpu, divisor: 1m}}
    - name: all
      projected:
        sources:
        - serviceAccountToken: {path: token, expirationSeconds: 3600}
        - configMap: {name: settings, items: [{key: a, path: a}]}
        - secret: {name: secret, items: [{key: b, path: b}]}
        - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {use: scratch}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - {name: driver, csi: {driver: disk.example.com, nodePublishSecretRef: {name: secret}}}
    - {name: share, nfs: {server: files, path: /share}}
    - {name: target, iscsi: {targetPortal: 1.2.3.4, iqn: "iqn.2001-04.com.example:disk", lun: 1}}
    - {name: channel, fc: {targetWWNs: [a], lun: 1}}
    - {name: disk, gcePersistentDisk: {pdName: disk, partition: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: scheduling, labels: {app: web, hash: h}}
  spec:
    containers: [{name: app, image: app}]
    nodeSelector: {kubernetes.io/os: linux}
    schedulingGates: [{name: example.com/wait}]
    tolerations:
    - {key: spot, operator: Equal, value: "true", effect: NoSchedule}
    - {key: example.com/drain, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeTaintsPolicy: Honor,
      labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [hash]}
    - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
        preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [fast]}]}}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, namespaces: [default], labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}},
            namespaceSelector: {matchLabels: {team: a}}, matchLabelKeys: [hash], mismatchLabelKeys: [tenant]}
- apiVersion: v1
  kind: Pod
  metadata: {name: network}
  spec:
    hostNetwork: true
    hostPID: true
    hostname: web
    subdomain: all
    nodeName: node-1
    dnsPolicy: None
    dnsConfig: {nameservers: [1.2.3.4, "fd00::1", 1.2.3.5], searches: [svc.example.com, _sip.example.com.], options: [{name: ndots, value: "2"}]}
    hostAliases: [{ip: 1.2.3.4, hostnames: [db.example.com]}]
    readinessGates: [{conditionType: example.com/ready}]
    imagePullSecrets: [{name: registry}]
    containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}]}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: security
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: localhost/app.json
      container.seccomp.security.alpha.kubernetes.io/app: unconfined
      container.apparmor.security.beta.kubernetes.io/app: localhost/strict
  spec:
    os: {name: linux}
    hostUsers: false
    shareProcessNamespace: true
    securityContext:
      runAsUser: 1000
      fsGroup: 2000
      supplementalGroups: [3000]
      fsGroupChangePolicy: OnRootMismatch
      supplementalGroupsPolicy: Strict
      seLinuxChangePolicy: Recursive
      sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shmmax, value: "1"}]
      seccompProfile: {type: Localhost, localhostProfile: app.json}
    containers:
    - name: app
      image: app
      securityContext:
        runAsGroup: 1000
        procMount: Unmasked
        capabilities: {add: [CAP_SYS_ADMIN]}
        seccompProfile: {type: Unconfined}
        appArmorProfile: {type: Localhost, localhostProfile: strict}
- apiVersion: v1
  kind: Pod
  metadata: {name: old-profiles, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}
  spec: {containers: [{name: app, image: app}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: windows}
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: web}}
    containers: [{name: app, image: app, securityContext: {runAsNonRoot: true, windowsOptions: {hostProcess: true}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: host-process}
  spec: {hostNetwork: true, containers: [{name: app, image: app, securityContext: {windowsOptions: {hostProcess: true}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: baseline, namespace: baseline}
  spec:
    securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}], seLinuxOptions: {type: container_t}}
    volumes: [{name: share, nfs: {server: files, path: /share}}]
    containers:
    - name: app
      image: app
      ports: [{containerPort: 80}]
      readinessProbe: {httpGet: {port: 80}}
      securityContext: {privileged: false, capabilities: {add: [CHOWN]}, appArmorProfile: {type: RuntimeDefault}}
- apiVersion: v1
  kind: Pod
  metadata: {name: restricted, namespace: restricted}
  spec:
    securityContext: {runAsNonRoot: true, runAsUser: 1, seccompProfile: {type: RuntimeDefault}}
    volumes: [{name: tmp, emptyDir: {}}]
    initContainers: [{name: init, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
    containers:
    - name: app
      image: app
      securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: limited, namespace: limited}
  spec:
    initContainers: [{name: init, image: app, resources: {limits: {cpu: "2"}}}]
    containers:
    - {name: app, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "2", memory: 128Mi}}}
    - {name: other, image: app}
- apiVersion: v1
  kind: Pod
  metadata: {name: classes}
  spec:
    priorityClassName: low
    priority: 3
    preemptionPolicy: Never
    runtimeClassName: sandbox
    overhead: {cpu: 250m}
    nodeSelector: {pool: sandbox}
    containers: [{name: app, image: app}]
