about: A validation sees the labels that the server generates for a new Job.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
    validations:
    - expression: 'false'
      messageExpression: "'job-name is ' + object.spec.template.metadata.labels['job-name']"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: demo}
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: false
  code: 422
  message: "ValidatingAdmissionPolicy 'validate' with binding 'validate-binding' denied request: job-name is demo"
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: demo, namespace: default}
    spec:
      backoffLimit: 6
      completionMode: NonIndexed
      completions: 1
      manualSelector: false
      parallelism: 1
      podReplacementPolicy: TerminatingOrFailed
      suspend: false
      template:
        metadata: {}
        spec:
          containers:
          - image: "app:1"
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status: {}
  reason: Invalid
