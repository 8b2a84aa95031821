about: An init container keeps no restart policy but Always.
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
      messageExpression: "object.spec.initContainers.map(c, c.?restartPolicy.orValue('none')).join(' ')"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      initContainers: [{name: a, image: 'a:1', restartPolicy: Always}, {name: b, image: 'b:1', restartPolicy: Never}]
      containers: [{name: app, image: 'app:1'}]
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: Always none"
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
      initContainers:
      - image: "a:1"
        imagePullPolicy: IfNotPresent
        name: a
        resources: {}
        restartPolicy: Always
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: "b:1"
        imagePullPolicy: IfNotPresent
        name: b
        resources: {}
        restartPolicy: Never
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {}
  reason: Invalid
