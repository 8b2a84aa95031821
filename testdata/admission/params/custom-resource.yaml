about: A cluster-scoped custom resource as the param, with a default from its schema.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: limits.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Limit, plural: limits}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer}
                owner: {type: string, default: platform}
- apiVersion: example.com/v1
  kind: Limit
  metadata: {name: global}
  spec: {replicas: 3}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    paramKind: {apiVersion: example.com/v1, kind: Limit}
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: 'Object{spec: Object.spec{replicas: params.spec.replicas}}'
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{metadata: Object.metadata{labels: {'owner': params.spec.owner}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec:
    policyName: mutate
    paramRef: {name: global, parameterNotFoundAction: Deny}
request:
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: demo}}
      template:
        metadata: {labels: {app: demo}}
        spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {labels: {owner: platform}, name: demo, namespace: default}
    spec:
      progressDeadlineSeconds: 600
      replicas: 3
      revisionHistoryLimit: 10
      selector: {matchLabels: {app: demo}}
      strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}
      template:
        metadata: {labels: {app: demo}}
        spec:
          containers:
          - image: "app:1"
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {}
