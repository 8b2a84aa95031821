about: A LoadBalancer Service is turned into a plain one.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: no-load-balancers}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [services]}
    matchConditions:
    - name: condition-1
      expression: object.spec.type == 'LoadBalancer'
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{type: 'ClusterIP'}}"
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          [
            JSONPatch{op: 'remove', path: '/spec/externalTrafficPolicy'},
            JSONPatch{op: 'remove', path: '/spec/allocateLoadBalancerNodePorts'}
          ]
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: no-load-balancers-binding}
  spec: {policyName: no-load-balancers}
request:
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: demo}
    spec: {type: LoadBalancer, ports: [{port: 80}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: demo, namespace: default}
    spec:
      internalTrafficPolicy: Cluster
      ports: [{port: 80, protocol: TCP, targetPort: 80}]
      sessionAffinity: None
      type: ClusterIP
    status: {loadBalancer: {}}
