# Adds a proxy to Pods labelled `sidecar.example.com/inject: "true"`. It is a native sidecar, placed first, so it
# runs before the other init containers start and does not keep a Job from finishing.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: inject-sidecar
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    objectSelector:
      matchLabels: {sidecar.example.com/inject: "true"}
  matchConditions:
  # Containers and init containers share one set of names.
  - name: not-injected-yet
    expression: "!(object.spec.containers + object.spec.?initContainers.orValue([])).exists(c, c.name == 'proxy')"
  # On Windows, either all of a Pod's containers are host processes, or none is.
  - name: no-host-process
    expression: |-
      !object.spec.containers.exists(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false))
  reinvocationPolicy: Never
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      # Naming the existing init containers after the new one is what puts it first.
      expression: |-
        Object{
          spec: Object.spec{
            initContainers: [
              Object.spec.initContainers{
                name: 'proxy',
                image: 'registry.example.com/proxy:1.8.2',
                restartPolicy: 'Always'
              }
            ] + object.spec.?initContainers.orValue([]).map(c, Object.spec.initContainers{name: c.name})
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: inject-sidecar
spec:
  policyName: inject-sidecar
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
