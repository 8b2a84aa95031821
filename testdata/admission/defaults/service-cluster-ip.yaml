about: The defaults of a plain Service.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [services]}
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
    kind: Service
    metadata: {name: demo}
    spec: {ports: [{port: 80}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Service
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      internalTrafficPolicy: Cluster
      ports: [{port: 80, protocol: TCP, targetPort: 80}]
      sessionAffinity: None
      type: ClusterIP
    status: {loadBalancer: {}}
