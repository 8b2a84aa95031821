about: A list read from the object, with one item appended.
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
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          [
            JSONPatch{
              op: 'add',
              path: '/spec/tolerations',
              value: object.spec.tolerations + [{'key': 'spot', 'operator': 'Exists'}]
            }
          ]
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
      tolerations:
      - {key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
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
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - {effect: NoExecute, key: gpu, operator: Exists, tolerationSeconds: 60}
      - {key: spot, operator: Exists}
    status: {}
