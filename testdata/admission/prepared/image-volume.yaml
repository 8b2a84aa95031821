about: An image volume, whose feature is off, is dropped with its mounts.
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
      messageExpression: "'%s %s'.format([dyn(object.spec.volumes), dyn(object.spec.containers[0].volumeMounts)])"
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
      volumes: [{name: model, image: {reference: 'model:1'}}, {name: scratch}]
      containers: [{name: app, image: 'app:1', volumeMounts: [{name: model, mountPath: /a}, {name: scratch, mountPath: /b}]}]
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: [{\"emptyDir\":{}, \"name\":\"scratch\"}] [{\"mountPath\":\"/b\", \"name\":\"scratch\"}]"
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
        volumeMounts: [{mountPath: /a, name: model}, {mountPath: /b, name: scratch}]
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{image: {reference: "model:1"}, name: model}, {emptyDir: {}, name: scratch}]
    status: {}
  reason: Invalid
