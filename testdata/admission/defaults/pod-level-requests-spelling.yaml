about: A Pod's total keeps the spelling of the one amount that it comes from; a sum is spelt anew.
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
        expression: |-
          Object{spec: Object.spec{resources: Object.spec.resources{limits: {'cpu': '8'}}}}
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
      initContainers: [{name: setup, image: 'app:1', resources: {requests: {memory: '2.500'}}}]
      containers:
      - {name: a, image: 'app:1', resources: {requests: {cpu: '1.500', memory: '1.500'}}}
      - {name: b, image: 'app:1', resources: {requests: {cpu: '0'}}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: default}
    spec:
      containers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: a
        resources: {requests: {cpu: "1.500", memory: "1.500"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: b
        resources: {requests: {cpu: "0"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      initContainers:
      - image: "app:1"
        imagePullPolicy: IfNotPresent
        name: setup
        resources: {requests: {memory: "2.500"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      resources: {limits: {cpu: "8"}, requests: {cpu: "1500m", memory: "2.500"}}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {}
