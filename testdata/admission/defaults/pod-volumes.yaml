about: The defaults of volume sources.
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
      containers: [{name: app, image: 'app:1'}]
      serviceAccountName: bot
      volumes:
      - {name: a}
      - {name: b, configMap: {name: b}}
      - {name: c, secret: {secretName: c}}
      - {name: d, hostPath: {path: /data}}
      - name: e
        downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
      - name: f
        projected: {sources: [{serviceAccountToken: {path: token}}]}
      - name: g
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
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
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: bot
      serviceAccountName: bot
      terminationGracePeriodSeconds: 30
      volumes:
      - {emptyDir: {}, name: a}
      - {configMap: {defaultMode: 420, name: b}, name: b}
      - {name: c, secret: {defaultMode: 420, secretName: c}}
      - {hostPath: {path: /data, type: ""}, name: d}
      - downwardAPI: {defaultMode: 420, items: [{fieldRef: {apiVersion: v1, fieldPath: metadata.name}, path: name}]}
        name: e
      - name: f
        projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3600, path: token}}]}
      - ephemeral:
          volumeClaimTemplate:
            metadata: {}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}, volumeMode: Filesystem}
        name: g
    status: {}
