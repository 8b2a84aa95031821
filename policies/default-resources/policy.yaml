# Gives CPU and memory requests to containers that have none, so that the scheduler accounts for them.
# A container with only a limit already has a request: the API server copies the limit.
# Ephemeral containers may not have resources.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: default-resources
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
  # The containers' requests must fit into a budget for the whole Pod, which these defaults could overrun.
  - name: has-no-pod-budget
    expression: "!has(object.spec.resources)"
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            containers: object.spec.containers.map(c, Object.spec.containers{
              name: c.name,
              resources: Object.spec.containers.resources{
                requests: {
                  'cpu': c.?resources.?requests.?cpu.orValue('100m'),
                  'memory': c.?resources.?requests.?memory.orValue('128Mi')
                }
              }
            }),
            initContainers: object.spec.?initContainers.orValue([]).map(c, Object.spec.initContainers{
              name: c.name,
              resources: Object.spec.initContainers.resources{
                requests: {
                  'cpu': c.?resources.?requests.?cpu.orValue('50m'),
                  'memory': c.?resources.?requests.?memory.orValue('64Mi')
                }
              }
            })
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: default-resources
spec:
  policyName: default-resources
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
