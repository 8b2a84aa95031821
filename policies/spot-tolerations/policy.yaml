# Lets the Pods of namespaces labelled `capacity.example.com/spot: allowed` run on tainted spot nodes.
# Tolerations are an atomic list, which an apply configuration may not set, so this is a JSON Patch.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: spot-tolerations
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchLabels: {capacity.example.com/spot: allowed}
  matchConditions:
  - name: not-tolerated-yet
    expression: "!object.spec.?tolerations.orValue([]).exists(t, t.?key.orValue('') == 'capacity.example.com/spot')"
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        (has(object.spec.tolerations) ? [] : [JSONPatch{op: 'add', path: '/spec/tolerations', value: []}]) + [
          JSONPatch{
            op: 'add',
            path: '/spec/tolerations/-',
            value: Object.spec.tolerations{key: 'capacity.example.com/spot', operator: 'Exists', effect: 'NoSchedule'}
          }
        ]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: spot-tolerations
spec:
  policyName: spot-tolerations
  matchResources:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
