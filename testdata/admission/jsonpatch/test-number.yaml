about: A test of an integer against an int and a double.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          [
            JSONPatch{op: 'test', path: '/spec/replicas', value: 2},
            JSONPatch{op: 'test', path: '/spec/replicas', value: 2.0},
            JSONPatch{op: 'add', path: '/spec/paused', value: true}
          ]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: demo}}
      template:
        metadata: {labels: {app: demo}}
        spec: {containers: [{name: app, image: 'app:1'}]}
      replicas: 2
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo, namespace: default}
    spec:
      paused: true
      progressDeadlineSeconds: 600
      replicas: 2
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
