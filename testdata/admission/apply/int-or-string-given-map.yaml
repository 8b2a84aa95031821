about: A map that is applied to a built-in int-or-string.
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
        expression: |-
          Object{spec: Object.spec{ports: [Object.spec.ports{port: 80, targetPort: {'a': 1}}]}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: demo}
    spec: {clusterIP: None, ports: [{port: 80}]}
--- # recorded
expected:
  allowed: false
  code: 403
  message: "policy 'mutate' with binding 'mutate-binding' denied request: unable to convert unstructured object to /v1, Kind=Service: json: cannot unmarshal object into Go value of type int32"
  reason: Invalid
