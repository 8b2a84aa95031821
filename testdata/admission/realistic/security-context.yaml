about: Pods are hardened; the atomic list of dropped capabilities needs a JSON patch.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: harden}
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
              securityContext: Object.spec.securityContext{
                runAsNonRoot: true,
                seccompProfile: Object.spec.securityContext.seccompProfile{type: 'RuntimeDefault'}
              },
              containers: object.spec.containers.map(c, Object.spec.containers{
                name: c.name,
                securityContext: Object.spec.containers.securityContext{allowPrivilegeEscalation: false}
              })
            }
          }
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          object.spec.containers.transformList(i, c, JSONPatch{
            op: 'add',
            path: '/spec/containers/' + string(i) + '/securityContext/capabilities',
            value: {'drop': ['ALL']}
          })
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: harden-binding}
  spec: {policyName: harden}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - name: app
        image: docker.io/library/app:1
        securityContext: {runAsUser: 1000}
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
        resources: {}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsUser: 1000}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: "quay.io/logs:2"
        imagePullPolicy: IfNotPresent
        name: logs
        resources: {}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      terminationGracePeriodSeconds: 30
    status: {}
