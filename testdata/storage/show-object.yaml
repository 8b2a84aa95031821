# Denies every dry run, with the whole object as its reason.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: show}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*/*"]}
  matchConditions:
  - {name: sample, expression: "request.dryRun && request.?namespace.orValue('') != 'recorder-probe'"}
  validations:
  - expression: "false"
    messageExpression: >-
      '%s %s'.format([dyn(object.metadata.transformMap(k, v, k != 'managedFields', v)),
      dyn(object.transformMap(k, v, k != 'metadata', v))])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: show}
spec: {policyName: show, validationActions: [Deny]}
