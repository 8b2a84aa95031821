# Denies every dry run, with the whole object as its reason. It uses only what Kubernetes 1.32 has.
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
      (object.metadata.map(k, k != 'managedFields', '%s'.format([{k: object.metadata[k]}])) +
      object.map(k, k != 'metadata', '%s'.format([{k: object[k]}]))).join(' ¦ ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: show}
spec: {policyName: show, validationActions: [Deny]}
