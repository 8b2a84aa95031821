about: A merge takes any value for an int-or-string, so a policy can replace a list there.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: meters.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Meter, plural: meters}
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
                size: {x-kubernetes-int-or-string: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [meters]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{size: 1}}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Meter
    metadata: {name: demo}
    spec: {size: [1]}
--- # recorded
expected:
  allowed: true
  object: {apiVersion: example.com/v1, kind: Meter, metadata: {name: demo, namespace: default}, spec: {size: 1}}
