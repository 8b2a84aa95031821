# Refuses images, and image volumes, with no tag or the tag `latest`, unless they are pinned by digest.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: require-image-tag
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/ephemeralcontainers]}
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
  - name: floating
    expression: variables.images.filter(image, !image.matches('@|:[^/]+$') || image.endsWith(':latest'))
  validations:
  - expression: size(variables.floating) == 0
    message: every image needs a digest, or a tag other than latest
    messageExpression: "'pin these images to a version: ' + variables.floating.join(', ')"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: require-image-tag
spec:
  policyName: require-image-tag
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
