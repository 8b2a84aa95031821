about: An applied empty list is null, even beside an item that has an empty list there.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [resourceclaims]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: |-
          Object{status: Object.status{devices: [
            Object.status.devices{driver: 'd', pool: 'p', device: 'b', conditions: []}
          ]}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo}
    status:
      devices:
      - {driver: d, pool: p, device: a, conditions: []}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: demo, namespace: default}
    spec: {devices: {requests: null}}
    status:
      devices: [{conditions: [], device: a, driver: d, pool: p}, {conditions: null, device: b, driver: d, pool: p}]
