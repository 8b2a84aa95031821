about: The resource * and a request for a subresource.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  operation: UPDATE
  subResource: status
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: demo}}
      template:
        metadata: {labels: {app: demo}}
        spec: {containers: [{name: app, image: 'app:1'}]}
    status: {replicas: 1}
  oldObject:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: demo}}
      template:
        metadata: {labels: {app: demo}}
        spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: demo}}
      strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          containers:
          - image: "app:1"
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {replicas: 1}
review:
  dryRun: true
  kind: {group: apps, kind: Deployment, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: demo}}
      strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          containers:
          - image: "app:1"
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {replicas: 1}
  oldObject:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: demo}}
      strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          containers:
          - image: "app:1"
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: apps, kind: Deployment, version: v1}
  requestResource: {group: apps, resource: deployments, version: v1}
  requestSubResource: status
  resource: {group: apps, resource: deployments, version: v1}
  subResource: status
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
