about: An empty `allocatable` holds back its default only until a mutation runs, even one that changes nothing.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [nodes]}
    reinvocationPolicy: Never
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{}"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  object:
    apiVersion: v1
    kind: Node
    metadata: {name: demo}
    status: {capacity: {cpu: 1}, allocatable: {}}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: v1
    kind: Node
    metadata: {name: demo}
    spec: {}
    status:
      allocatable: {cpu: "1"}
      capacity: {cpu: "1"}
      daemonEndpoints: {kubeletEndpoint: {Port: 0}}
      nodeInfo:
        architecture: ""
        bootID: ""
        containerRuntimeVersion: ""
        kernelVersion: ""
        kubeProxyVersion: ""
        kubeletVersion: ""
        machineID: ""
        operatingSystem: ""
        osImage: ""
        systemUUID: ""
