about: A native sidecar and its volume are added in a labelled namespace.
resources:
- apiVersion: v1
  kind: Namespace
  metadata: {name: shop, labels: {mesh: enabled}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: mesh, namespace: platform}
  data: {image: 'registry.example.com/mesh:2'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mesh-sidecar}
  spec:
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}
      namespaceSelector: {matchLabels: {mesh: enabled}}
    matchConditions:
    - name: condition-1
      expression: "!object.spec.?initContainers.orValue([]).exists(c, c.name == 'mesh')"
    reinvocationPolicy: IfNeeded
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{
            spec: Object.spec{
              initContainers: [
                Object.spec.initContainers{
                  name: 'mesh',
                  image: params.data.image,
                  restartPolicy: 'Always',
                  ports: [Object.spec.initContainers.ports{containerPort: 15001}],
                  volumeMounts: [
                    Object.spec.initContainers.volumeMounts{name: 'mesh', mountPath: '/run/mesh'}
                  ]
                }
              ],
              volumes: [
                Object.spec.volumes{name: 'mesh', emptyDir: Object.spec.volumes.emptyDir{medium: 'Memory'}}
              ]
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mesh-sidecar-binding}
  spec:
    policyName: mesh-sidecar
    paramRef: {name: mesh, namespace: platform, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: shop}
    spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo, namespace: shop}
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
      - image: "registry.example.com/mesh:2"
        imagePullPolicy: IfNotPresent
        name: mesh
        ports: [{containerPort: 15001, protocol: TCP}]
        resources: {}
        restartPolicy: Always
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts: [{mountPath: /run/mesh, name: mesh}]
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{emptyDir: {medium: Memory}, name: mesh}]
    status: {}
