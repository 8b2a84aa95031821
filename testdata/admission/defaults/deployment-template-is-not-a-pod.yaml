about: A template gets neither requests from limits nor hostPort.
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
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"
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
      strategy: {type: Recreate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          hostNetwork: true
          containers:
          - name: app
            image: app
            ports: [{containerPort: 80}]
            resources: {limits: {cpu: 1}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: demo}}
      strategy: {type: Recreate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          containers:
          - image: app
            imagePullPolicy: Always
            name: app
            ports: [{containerPort: 80, protocol: TCP}]
            resources: {limits: {cpu: "1"}}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          hostNetwork: true
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {}
