about: Of the status that is sent with a new Pod, its QoS class survives.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    validations:
    - expression: 'false'
      messageExpression: "object.status.phase + ' ' + object.status.qosClass"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {containers: [{name: app, image: 'app:1'}]}
    status: {phase: Running, qosClass: Guaranteed}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: Pending Guaranteed"
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: default}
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
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {phase: Running, qosClass: Guaranteed}
  reason: Invalid
