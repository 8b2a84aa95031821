# Pulls images through a mirror. The ConfigMap in params.yaml maps each registry to its mirror.
# An image that names no registry comes from docker.io, and one with no slash from docker.io/library.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: rewrite-registry
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  paramKind: {apiVersion: v1, kind: ConfigMap}
  variables:
  - name: mirrors
    expression: params.?data.orValue({})
  - name: fullNames
    expression: |-
      (object.spec.containers + object.spec.?initContainers.orValue([])).transformMapEntry(i, c, {
        c.name: c.image.matches('^([^/]*[.:][^/]*|localhost)/') ? c.image
          : c.image.contains('/') ? 'docker.io/' + c.image
          : 'docker.io/library/' + c.image
      })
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
              Object.spec.initContainers{name: c.name, image: variables.mirrored[c.name]})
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
