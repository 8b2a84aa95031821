about: The defaults of an Ingress.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [ingresses]}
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
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: demo}
    spec:
      rules:
      - host: example.com
        http:
          paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: demo, port: {number: 80}}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {labels: {mutated: "yes"}, name: demo, namespace: default}
    spec:
      rules:
      - host: example.com
        http: {paths: [{backend: {service: {name: demo, port: {number: 80}}}, path: /, pathType: Prefix}]}
    status: {loadBalancer: {}}
