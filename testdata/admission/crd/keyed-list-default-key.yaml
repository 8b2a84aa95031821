about: A key of a keyed list that takes its default.
resources:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: vaults.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Vault, plural: vaults}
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
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, default: TCP}
                      name: {type: string}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [vaults]
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: {expression: 'Object{spec: Object.spec{ports: [Object.spec.ports{port: 80, name: ''web''}]}}'}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: example.com/v1
    kind: Vault
    metadata: {name: demo}
    spec:
      ports:
      - {port: 80}
      - {port: 80, protocol: UDP}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: example.com/v1
    kind: Vault
    metadata: {name: demo, namespace: default}
    spec: {ports: [{name: web, port: 80, protocol: TCP}, {port: 80, protocol: UDP}]}
