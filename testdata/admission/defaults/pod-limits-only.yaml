about: Requests default to limits, and quantities become canonical.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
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
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      initContainers: [{name: init, image: 'init:1', resources: {limits: {cpu: 1}}}]
      containers:
      - name: app
        image: app:1
        resources:
          limits: {cpu: 0.5, memory: 0.5Gi, ephemeral-storage: '1e9'}
          requests: {cpu: '0.0001'}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Pod
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      containers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          limits: {cpu: "500m", ephemeral-storage: "1e9", memory: "512Mi"}
          requests: {cpu: "1m", ephemeral-storage: "1e9", memory: "512Mi"}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      initContainers:
      - image: "init:1"
        imagePullPolicy: IfNotPresent
        name: init
        resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {}
