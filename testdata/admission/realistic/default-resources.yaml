about: Missing requests are filled in and existing ones kept.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: default-resources}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            spec: Object.spec{
              containers: object.spec.containers.map(c, Object.spec.containers{
                name: c.name,
                resources: Object.spec.containers.resources{
                  requests: {
                    'cpu': c.resources.?requests.cpu.orValue('100m'),
                    'memory': c.resources.?requests.memory.orValue('128Mi')
                  }
                }
              })
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: default-resources-binding}
  spec: {policyName: default-resources}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - name: app
        image: docker.io/library/app:1
        resources: {limits: {cpu: 2}}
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
      - image: "docker.io/library/app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {limits: {cpu: "2"}, requests: {cpu: "2", memory: "128Mi"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: "quay.io/logs:2"
        imagePullPolicy: IfNotPresent
        name: logs
        resources: {requests: {cpu: "100m", memory: "128Mi"}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status: {}
