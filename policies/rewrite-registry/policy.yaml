# Pulls images through a mirror. The ConfigMap in params.yaml maps each registry to its mirror.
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
      )).transformMapEntry(i, c, {c.name: c.image})
  # By container name. An image that names no registry comes from docker.io.
  - name: withRegistry
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([]))
        .filter(c, c.image != variables.running[?c.name].orValue(''))
        .transformMapEntry(i, c, {
          c.name: c.image.matches('^([^/]*[.:][^/]*|localhost)/') ? c.image : 'docker.io/' + c.image
        })
  # There, an image with no owner belongs to `library`.
  - name: fullNames
    expression: |-
      variables.withRegistry.transformMap(name, image,
        image.matches('^docker\\.io/[^/]+$') ? image.replace('/', '/library/') : image)
  - name: mirrored
    expression: |-
      variables.fullNames.transformMap(name, image, image.split('/')[0] in variables.mirrors,
        variables.mirrors[image.split('/')[0]] + image.substring(image.indexOf('/')))
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            containers: object.spec.containers.map(c, c.name in variables.mirrored,
              Object.spec.containers{name: c.name, image: variables.mirrored[c.name]}),
            initContainers: object.spec.?initContainers.orValue([]).map(c, c.name in variables.mirrored,
              Object.spec.initContainers{name: c.name, image: variables.mirrored[c.name]}),
            ephemeralContainers: object.spec.?ephemeralContainers.orValue([]).map(c, c.name in variables.mirrored,
              Object.spec.ephemeralContainers{name: c.name, image: variables.mirrored[c.name]})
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
