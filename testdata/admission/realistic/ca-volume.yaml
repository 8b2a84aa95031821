about: A CA bundle is mounted in every container.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: ca-bundle}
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
              volumes: [
                Object.spec.volumes{name: 'ca', configMap: Object.spec.volumes.configMap{name: 'ca-bundle'}}
              ],
              containers: object.spec.containers.map(c, Object.spec.containers{
                name: c.name,
                volumeMounts: [
                  Object.spec.containers.volumeMounts{name: 'ca', mountPath: '/etc/ssl/certs', readOnly: true}
                ]
              })
            }
          }
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: ca-bundle-binding}
  spec: {policyName: ca-bundle}
request:
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec:
      containers:
      - name: app
        image: docker.io/library/app:1
        volumeMounts: [{name: data, mountPath: /data}]
      - {name: logs, image: 'quay.io/logs:2'}
      volumes: [{name: data, emptyDir: {}}]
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
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts: [{mountPath: /data, name: data}, {mountPath: /etc/ssl/certs, name: ca, readOnly: true}]
      - image: "quay.io/logs:2"
        imagePullPolicy: IfNotPresent
        name: logs
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts: [{mountPath: /etc/ssl/certs, name: ca, readOnly: true}]
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes: [{emptyDir: {}, name: data}, {configMap: {defaultMode: 420, name: ca-bundle}, name: ca}]
    status: {}
