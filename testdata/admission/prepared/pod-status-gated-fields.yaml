about: The status of every kind of container loses the health of its resources, whose feature is off.
resources:
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: validate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods/status]}
    validations:
    - expression: 'false'
      messageExpression: "string(has(object.status.initContainerStatuses[0].allocatedResourcesStatus))"
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: validate-binding}
  spec: {policyName: validate, validationActions: [Deny]}
request:
  operation: UPDATE
  subResource: status
  oldObject:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {initContainers: [{name: init, image: 'a:1'}], containers: [{name: app, image: 'app:1'}]}
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: demo}
    spec: {initContainers: [{name: init, image: 'a:1'}], containers: [{name: app, image: 'app:1'}]}
    status: {initContainerStatuses: [{name: init, allocatedResourcesStatus: [{name: a}]}]}
