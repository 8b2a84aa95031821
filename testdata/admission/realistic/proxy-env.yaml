about: Proxy settings from a ConfigMap reach every container.
resources:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: proxy}
  data: {HTTPS_PROXY: 'http://proxy.example.com:3128', NO_PROXY: .svc}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: proxy}
  spec:
    paramKind: {apiVersion: v1, kind: ConfigMap}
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
                env: ['HTTPS_PROXY', 'NO_PROXY'].map(k, Object.spec.containers.env{name: k, value: params.data[k]})
              })
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: proxy-binding}
  spec:
    policyName: proxy
    paramRef: {name: proxy, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - name: app
        image: docker.io/library/app:1
        env: [{name: MODE, value: fast}, {name: NO_PROXY, value: localhost}]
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
      - env:
        - {name: MODE, value: fast}
        - {name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}
        - {name: NO_PROXY, value: ".svc"}
        image: "docker.io/library/app:1"
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - env: [{name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}, {name: NO_PROXY, value: ".svc"}]
        image: "quay.io/logs:2"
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
