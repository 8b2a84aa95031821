# Refuses images from anywhere but the prefixes in params.yaml. It covers `kubectl debug` too, and image volumes,
# which a cluster keeps from Kubernetes 1.35.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allowed-registries
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/ephemeralcontainers]}
  paramKind: {apiVersion: v1, kind: ConfigMap}
  variables:
  - name: containers
    expression: |-
      object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  # Images that the Pod already runs are let through, so that older Pods can still be relabelled and deleted.
  - name: running
    expression: |-
      oldObject == null ? [] : (
        oldObject.spec.containers + oldObject.spec.?initContainers.orValue([]) +
        oldObject.spec.?ephemeralContainers.orValue([])
      ).map(c, c.image)
  - name: images
    expression: |-
      variables.containers.map(c, !(c.image in variables.running), c.image) +
      (oldObject == null ? object.spec.?volumes.orValue([]).map(v, has(v.image), v.image.?reference.orValue('')) : [])
  - name: prefixes
    expression: params.?data.?prefixes.orValue('').findAll('[^\\s,]+')
  - name: foreign
    expression: variables.images.filter(image, !variables.prefixes.exists(prefix, image.startsWith(prefix)))
  validations:
  - expression: size(variables.foreign) == 0
    message: an image comes from a registry that is not allowed
    messageExpression: "variables.foreign.join(', ') + ' must come from ' + variables.prefixes.join(' or ')"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allowed-registries
spec:
  policyName: allowed-registries
  validationActions: [Deny]
  paramRef: {name: allowed-registries, namespace: policy-settings, parameterNotFoundAction: Deny}
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
