# Gives Pods safer settings where they state none: the default seccomp profile, and no privilege escalation.
# Privileged containers and those with CAP_SYS_ADMIN are skipped, since the API server refuses that combination.
# The old seccomp annotation counts as stating a profile, since the API server refuses a field that disagrees with it.
# Once a Pod exists, only a container that `kubectl debug` is adding can still be changed.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: default-security-context
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/ephemeralcontainers]}
  matchConditions:
  - name: not-windows
    expression: object.spec.?os.?name.orValue('linux') != 'windows'
  variables:
  - name: annotatedProfile
    expression: object.metadata.?annotations[?'seccomp.security.alpha.kubernetes.io/pod'].orValue('runtime/default')
  - name: earlierDebuggers
    expression: oldObject.?spec.?ephemeralContainers.orValue([]).map(c, c.name)
  - name: added
    expression: |-
      oldObject == null
        ? object.spec.containers + object.spec.?initContainers.orValue([])
        : object.spec.?ephemeralContainers.orValue([]).filter(c, !(c.name in variables.earlierDebuggers))
  - name: unset
    expression: |-
      variables.added
        .filter(c, !c.?securityContext.?allowPrivilegeEscalation.hasValue())
        .filter(c, !c.?securityContext.?privileged.orValue(false))
        .filter(c, !sets.intersects(c.?securityContext.?capabilities.?add.orValue([]), ['SYS_ADMIN', 'CAP_SYS_ADMIN']))
        .map(c, c.name)
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        oldObject != null || !(variables.annotatedProfile in ['runtime/default', 'docker/default']) ? Object{} : Object{
          spec: Object.spec{
            securityContext: Object.spec.securityContext{
              seccompProfile: Object.spec.securityContext.seccompProfile{
                type: object.spec.?securityContext.?seccompProfile.?type.orValue('RuntimeDefault')
              }
            }
          }
        }
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: |-
        Object{
          spec: Object.spec{
            containers: object.spec.containers.map(c, c.name in variables.unset, Object.spec.containers{
              name: c.name,
              securityContext: Object.spec.containers.securityContext{allowPrivilegeEscalation: false}
            }),
            initContainers: object.spec.?initContainers.orValue([]).map(c, c.name in variables.unset,
              Object.spec.initContainers{
                name: c.name,
                securityContext: Object.spec.initContainers.securityContext{allowPrivilegeEscalation: false}
              }),
            ephemeralContainers: object.spec.?ephemeralContainers.orValue([]).map(c, c.name in variables.unset,
              Object.spec.ephemeralContainers{
                name: c.name,
                securityContext: Object.spec.ephemeralContainers.securityContext{allowPrivilegeEscalation: false}
              })
          }
        }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: default-security-context
spec:
  policyName: default-security-context
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
