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
  # Each is a name and an image. A volume may have a container's name, so it goes by `volume/NAME`.
  - name: added
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([]))
        .map(c, !([c.name, c.image] in variables.running), [string(c.name), string(c.image)]) +
      (oldObject == null ? object.spec.?volumes.orValue([]) : [])
        .map(v, has(v.image) && has(v.image.reference), ['volume/' + v.name, string(v.image.reference)])
  # An image that names no registry comes from docker.io. There, one with no owner belongs to `library`.
  - name: mirrored
    expression: |-
      variables.added
        .map(it, [it[0], it[1].matches('^([^/]*[.:][^/]*|localhost)/') ? it[1] : 'docker.io/' + it[1]])
        .map(it, [it[0], it[1].matches('^docker\\.io/[^/]+$') ? it[1].replace('/', '/library/') : it[1]])
        .map(it, it[1].split('/')[0] in variables.mirrors,
          [it[0], string(variables.mirrors[it[1].split('/')[0]]) + it[1].substring(it[1].indexOf('/'))])
  - name: names
    expression: variables.mirrored.map(it, it[0])
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            containers: object.spec.containers.map(c, c.name in variables.names,
              Object.spec.containers{name: c.name, image: variables.mirrored[variables.names.indexOf(c.name)][1]}),
            initContainers: object.spec.?initContainers.orValue([]).map(c, c.name in variables.names,
              Object.spec.initContainers{name: c.name, image: variables.mirrored[variables.names.indexOf(c.name)][1]}),
            ephemeralContainers: object.spec.?ephemeralContainers.orValue([]).map(c, c.name in variables.names,
              Object.spec.ephemeralContainers{
                name: c.name,
                image: variables.mirrored[variables.names.indexOf(c.name)][1]
              }),
            volumes: object.spec.?volumes.orValue([]).map(v, 'volume/' + v.name in variables.names,
              Object.spec.volumes{
                name: v.name,
                image: Object.spec.volumes.image{
                  reference: variables.mirrored[variables.names.indexOf('volume/' + v.name)][1]
                }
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
