about: A JSON patch on the scale subresource.
resources:
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: mutate}
  spec:
    matchConstraints:
      resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments/scale]}
    reinvocationPolicy: Never
    mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/spec/replicas', value: 5}]"
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: mutate-binding}
  spec: {policyName: mutate}
request:
  operation: UPDATE
  subResource: scale
  object:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata: {name: demo}
    spec: {replicas: 9}
  oldObject:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: demo}
    spec:
      selector: {matchLabels: {app: demo}}
      template:
        metadata: {labels: {app: demo}}
        spec: {containers: [{name: app, image: 'app:1'}]}
--- # recorded
expected:
  allowed: true
  object:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {replicas: 5}
    status: {replicas: 0}
review:
  dryRun: true
  kind: {group: autoscaling, kind: Scale, version: v1}
  name: demo
  namespace: default
  object:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata: {name: demo, namespace: default, resourceVersion: "1"}
    spec: {replicas: 9}
    status: {replicas: 0}
  oldObject:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      name: demo
      namespace: default
      resourceVersion: "1"
      uid: "00000000-0000-0000-0000-000000000001"
    spec: {replicas: 1}
    status: {replicas: 0, selector: "app=demo"}
  operation: UPDATE
  options: {apiVersion: meta.k8s.io/v1, dryRun: [All], fieldManager: kubectl, kind: UpdateOptions}
  requestKind: {group: autoscaling, kind: Scale, version: v1}
  requestResource: {group: apps, resource: deployments, version: v1}
  requestSubResource: scale
  resource: {group: apps, resource: deployments, version: v1}
  subResource: scale
  uid: "00000000-0000-0000-0000-000000000000"
  userInfo: {groups: ["system:masters", "system:authenticated"], uid: admin-uid, username: admin}
