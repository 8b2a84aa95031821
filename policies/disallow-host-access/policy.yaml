# Refuses the usual ways from a Pod to its node: privileged containers, host namespaces and hostPath volumes.
# These fields cannot change later, except by adding an ephemeral container. That is refused too in an older Pod
# which has such access, since the new container would share it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: disallow-host-access
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/ephemeralcontainers]}
  variables:
  - name: containers
    expression: |-
      object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - expression: variables.containers.all(c, !c.?securityContext.?privileged.orValue(false))
    message: containers may not be privileged
    reason: Forbidden
  - expression: |-
      !object.spec.?hostNetwork.orValue(false) &&
      !object.spec.?hostPID.orValue(false) &&
      !object.spec.?hostIPC.orValue(false)
    message: a Pod may not share the node's network, process or IPC namespace
    reason: Forbidden
  - expression: object.spec.?volumes.orValue([]).all(v, !has(v.hostPath))
    message: hostPath volumes are not allowed
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: disallow-host-access
spec:
  policyName: disallow-host-access
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
