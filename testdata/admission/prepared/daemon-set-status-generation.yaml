about: A status update keeps a DaemonSet's template generation, which is part of its spec.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [daemonsets/status]}
    validations:
    - expression: 'false'
      messageExpression: "object.metadata.annotations['deprecated.daemonset.template.generation'] + ''"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  subResource: status
  oldObject:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: a}}
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: 'app:1'}]}}
  object:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: a}}
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: 'app:1'}]}}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: 1"
  object:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {deprecated.daemonset.template.generation: "0"}
      name: demo
      namespace: default
      resourceVersion: "1"
    spec:
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}}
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
      updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}, type: RollingUpdate}
    status: {currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
  reason: Invalid
review:
  dryRun: true
  kind: {group: apps, kind: DaemonSet, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {deprecated.daemonset.template.generation: "0"}
      name: demo
      namespace: default
      resourceVersion: "1"
    spec:
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}}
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
      updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}, type: RollingUpdate}
    status: {currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
  oldObject:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {deprecated.daemonset.template.generation: "1"}
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec:
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}}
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
      updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}, type: RollingUpdate}
    status: {currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: apps, kind: DaemonSet, version: v1}
  requestResource: {group: apps, resource: daemonsets, version: v1}
  requestSubResource: status
  resource: {group: apps, resource: daemonsets, version: v1}
  subResource: status
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
