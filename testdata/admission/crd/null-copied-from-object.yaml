about: A null inside a value that is copied from the object.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: queues.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Queue, plural: queues}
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
                a:
                  type: object
                  properties:
                    note: {type: string, nullable: true}
                b:
                  type: object
                  properties:
                    note: {type: string, nullable: true}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [queues]
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: 'Object{spec: Object.spec{b: object.spec.a}}'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Queue
    metadata: {name: demo}
    spec:
      a: {note: null}
      b: {note: x}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Queue
    metadata: {name: demo, namespace: default}
    spec: {a: {note: null}, b: {note: null}}
