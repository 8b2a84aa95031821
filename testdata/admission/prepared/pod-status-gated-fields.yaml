about: The status of every kind of container loses the health of its resources, whose feature is off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods/status]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.status.initContainerStatuses[0].allocatedResourcesStatus))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  subResource: status
  oldObject:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {initContainers: [{name: init, image: 'a:1'}], containers: [{name: app, image: 'app:1'}]}
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {initContainers: [{name: init, image: 'a:1'}], containers: [{name: app, image: 'app:1'}]}
    status: {initContainerStatuses: [{name: init, allocatedResourcesStatus: [{name: a}]}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: false"
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec:
      containers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      initContainers:
      - image: "a:1"
        imagePullPolicy: IfNotPresent
        name: init
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      initContainerStatuses:
      - allocatedResourcesStatus: [{name: a}]
        image: ""
        imageID: ""
        lastState: {}
        name: init
        ready: false
        restartCount: 0
        state: {}
  reason: Invalid
review:
  dryRun: true
  kind: {group: "", kind: Pod, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec:
      containers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      initContainers:
      - image: "a:1"
        imagePullPolicy: IfNotPresent
        name: init
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      initContainerStatuses:
      - allocatedResourcesStatus: [{name: a}]
        image: ""
        imageID: ""
        lastState: {}
        name: init
        ready: false
        restartCount: 0
        state: {}
  oldObject:
    apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec:
      containers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      initContainers:
      - image: "a:1"
        imagePullPolicy: IfNotPresent
        name: init
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {phase: Pending, qosClass: BestEffort}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: "", kind: Pod, version: v1}
  requestResource: {group: "", resource: pods, version: v1}
  requestSubResource: status
  resource: {group: "", resource: pods, version: v1}
  subResource: status
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
