# Asks the scheduler to spread the Pods of a new Deployment evenly over zones, unless it has constraints of its own.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: spread-across-zones
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
  matchConditions:
  - name: has-no-constraints
    expression: "!has(object.spec.template.spec.topologySpreadConstraints)"
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        [
          JSONPatch{op: 'add', path: '/spec/template/spec/topologySpreadConstraints', value: []},
          JSONPatch{
            op: 'add',
            path: '/spec/template/spec/topologySpreadConstraints/-',
            value: Object.spec.template.spec.topologySpreadConstraints{
              maxSkew: 1,
              topologyKey: 'topology.kubernetes.io/zone',
              whenUnsatisfiable: 'ScheduleAnyway',
              labelSelector: object.spec.selector
            }
          }
        ]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: spread-across-zones
spec:
  policyName: spread-across-zones
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
