about: An applied empty list reaches a built-in object as null.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [podtemplates]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{template: Object.template{spec: Object.template.spec{containers: []}}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: demo}
--- # recorded
expected:
  allowed: true
  laterError: "PodTemplate \"demo\" is invalid: template.spec.containers: Required value"
  object:
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: demo, namespace: default}
    template:
      metadata: {}
      spec:
        containers: null
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
