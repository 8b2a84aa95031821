# authorization.yaml, for kube-apiserver's --authorization-config.
# Generate it again when the policies change: celadon never sees what these matchConditions skip.
apiVersion: apiserver.config.k8s.io/v1
authorizers:
- name: celadon
  type: Webhook
  webhook:
    authorizedTTL: 10s
    connectionInfo:
      kubeConfigFile: /etc/kubernetes/celadon/kubeconfig.yaml
      type: KubeConfigFile
    failurePolicy: Deny
    matchConditionSubjectAccessReviewVersion: v1
    matchConditions:
    - expression: request.user != 'system:serviceaccount:celadon:celadon'
    - expression: |-
        (
          (request.user == 'system:anonymous' || 'system:unauthenticated' in request.groups) &&
          !(has(request.nonResourceAttributes) && request.nonResourceAttributes.verb == 'get' &&
            request.nonResourceAttributes.path in ['/healthz', '/livez', '/readyz']) &&
          !(has(request.nonResourceAttributes) && request.nonResourceAttributes.verb == 'get' &&
            request.nonResourceAttributes.path.startsWith('/readyz/') && !request.nonResourceAttributes.path.matches('//|/[.][.]?(/|$)'))
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb in ['*', 'delete', 'deletecollection'] &&
          request.resourceAttributes.group in ['', '*'] &&
          request.resourceAttributes.resource in ['*', 'pods'] &&
          request.resourceAttributes.namespace in ['', '*', 'default'] &&
          ('system:authenticated' in request.groups) &&
          !('team-b' in request.groups)
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb in ['*', 'list', 'watch'] &&
          request.resourceAttributes.group in ['', '*'] &&
          request.resourceAttributes.resource in ['*', 'pods'] &&
          ('system:nodes' in request.groups)
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb in ['deletecollection', 'list'] &&
          request.resourceAttributes.group == 'example.com' &&
          request.resourceAttributes.resource == 'widgets' &&
          (request.user == 'dev')
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb == 'list' &&
          request.resourceAttributes.group == '' &&
          request.resourceAttributes.resource == 'namespaces' &&
          (request.groups.exists(g, g in ['team-a', 'team-b']))
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb in ['list', 'watch'] &&
          request.resourceAttributes.group == '' &&
          request.resourceAttributes.resource == 'pods' &&
          (request.user == 'system:serviceaccount:default:agent')
        ) || (
          has(request.resourceAttributes) &&
          request.resourceAttributes.verb in ['list', 'watch'] &&
          request.resourceAttributes.group == '' &&
          request.resourceAttributes.resource == 'pods' &&
          request.resourceAttributes.namespace == 'default' &&
          (request.groups.exists(g, g in ['team-a', 'team-b']))
        )
    subjectAccessReviewVersion: v1
    timeout: 3s
    unauthorizedTTL: 10s
- name: node
  type: Node
- name: rbac
  type: RBAC
kind: AuthorizationConfiguration
---
# kubeconfig.yaml, for the kubeConfigFile of authorization.yaml.
apiVersion: v1
clusters:
- cluster:
    certificate-authority: /etc/kubernetes/celadon/ca.crt
    server: https://127.0.0.1:8443/authorize
  name: celadon
contexts:
- context:
    cluster: celadon
    user: celadon
  name: celadon
current-context: celadon
kind: Config
users:
- name: celadon
  user:
    client-certificate: /etc/kubernetes/celadon/apiserver-client.crt
    client-key: /etc/kubernetes/celadon/apiserver-client.key
