about: A Service port is keyed by port and protocol.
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
        expression: "Object{spec: Object.spec{ports: [Object.spec.ports{port: 80, appProtocol: 'http'}]}}"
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
    metadata: {name: demo, namespace: default}
    spec:
      internalTrafficPolicy: Cluster
      ports: [{appProtocol: http, port: 80, protocol: TCP, targetPort: 80}]
      sessionAffinity: None
      type: ClusterIP
    status: {loadBalancer: {}}
