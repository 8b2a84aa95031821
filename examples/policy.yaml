# Gives every container a memory request, unless it has one.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: default-memory
spec:
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |
        Object{spec: Object.spec{
          containers: object.spec.containers.map(c, Object.spec.containers{
            name: c.name,
            resources: Object.spec.containers.resources{
              requests: {"memory": c.?resources.?requests.?memory.orValue("128Mi")}
            }
          })
        }}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: default-memory
spec:
  policyName: default-memory
