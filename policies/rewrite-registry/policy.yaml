# Pulls images, and image volumes, through a mirror. The ConfigMap in params.yaml maps each registry to its mirror.
# It covers `kubectl debug` and `kubectl set image`, but leaves a container whose image is unchanged, which would restart.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: rewrite-registry
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/ephemeralcontainers]}
  paramKind: {apiVersion: v1, kind: ConfigMap}
  variables:
  - name: mirrors
    expression: params.?data.orValue({})
  - name: running
    expression: |-
      (oldObject == null ? [] : (
        oldObject.spec.containers + oldObject.spec.?initContainers.orValue([]) +
        oldObject.spec.?ephemeralContainers.orValue([])
      )).map(c, [c.name, c.image])
  - name: images
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([]))
        .map(c, string(c.image)) +
      object.spec.?volumes.orValue([]).map(v, has(v.image) && has(v.image.reference), string(v.image.reference))
  # An image that names no registry comes from docker.io.
  - name: mirrored
    expression: |-
      variables.images
        .map(image, {'image': image, 'prefix': image.find('^([^/]*[.:][^/]*|localhost)/')})
        .map(it, {
          'image': it.image,
          'registry': (it.prefix + 'docker.io').split('/')[0],
          'path': it.image.substring(size(it.prefix))
        })
        .filter(it, it.registry in variables.mirrors)
  # Two lists in one order, since Kubernetes 1.32 cannot build a map.
  - name: before
    expression: variables.mirrored.map(it, it.image)
  # On docker.io, an image with no owner belongs to `library`.
  - name: after
    expression: |-
      variables.mirrored.map(it, string(variables.mirrors[it.registry]) +
        (it.registry == 'docker.io' && !it.path.contains('/') ? '/library/' : '/') + it.path)
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            containers: object.spec.containers.map(c,
              c.image in variables.before && !([c.name, c.image] in variables.running),
              Object.spec.containers{name: c.name, image: variables.after[variables.before.indexOf(c.image)]}),
            initContainers: object.spec.?initContainers.orValue([]).map(c,
              c.image in variables.before && !([c.name, c.image] in variables.running),
              Object.spec.initContainers{name: c.name, image: variables.after[variables.before.indexOf(c.image)]}),
            ephemeralContainers: object.spec.?ephemeralContainers.orValue([]).map(c,
              c.image in variables.before && !([c.name, c.image] in variables.running),
              Object.spec.ephemeralContainers{name: c.name, image: variables.after[variables.before.indexOf(c.image)]}),
            volumes: object.spec.?volumes.orValue([]).map(v,
              oldObject == null && has(v.image) && has(v.image.reference) && v.image.reference in variables.before,
              Object.spec.volumes{
                name: v.name,
                image: Object.spec.volumes.image{reference: variables.after[variables.before.indexOf(v.image.reference)]}
              })
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: rewrite-registry
spec:
  policyName: rewrite-registry
  paramRef: {name: registry-mirrors, namespace: policy-settings, parameterNotFoundAction: Deny}
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
