about: The same rewrite as a JSON patch with one operation per container.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mirror}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          object.spec.containers.transformList(i, c, c.image.startsWith('docker.io/'), JSONPatch{
            op: 'replace',
            path: '/spec/containers/' + string(i) + '/image',
            value: 'mirror.example.com/' + c.image.substring(10)
          })
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mirror-binding}
  spec: {policyName: mirror}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - {name: app, image: 'docker.io/library/app:1'}
      - {name: logs, image: 'quay.io/logs:2'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: default}
    spec:
      containers:
      - image: "mirror.example.com/library/app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: "quay.io/logs:2"
        imagePullPolicy: IfNotPresent
        name: logs
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {}
