# celadon as the API server's authorizer. Copy this to /etc/kubernetes/manifests/celadon.yaml on each control-plane
# node. The kubelet starts it without the API server, and it listens on loopback only. See docs/operations.md.
apiVersion: v1
kind: Pod
metadata:
  name: celadon
  namespace: kube-system
  labels: {component: celadon, tier: control-plane}
spec:
  hostNetwork: true
  priority: 2000001000
  priorityClassName: system-node-critical
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: celadon
      image: celadon:0.1.0
      args:
        - serve
        - --policies=/etc/celadon/policies
        - --listen=127.0.0.1:8443
        - --metrics-listen=127.0.0.1:8444
        - --tls-cert=/etc/celadon/tls.crt
        - --tls-key=/etc/celadon/tls.key
        - --client-ca=/etc/celadon/ca.crt
        - --authorization-config=/etc/kubernetes/celadon/authorization.yaml
        # Only for policies with byName.
        # - --kubeconfig=/etc/celadon/kubeconfig
        # An access review is a few hundred bytes.
        - --max-body-bytes=4Mi
        - --max-buffered-bytes=16Mi
        - --max-review-memory=16Mi
      livenessProbe:
        httpGet: {host: 127.0.0.1, port: 8444, path: /livez}
        timeoutSeconds: 5
      readinessProbe:
        httpGet: {host: 127.0.0.1, port: 8444, path: /readyz}
      resources:
        requests: {cpu: 50m, memory: 32Mi}
        limits: {memory: 256Mi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: settings, mountPath: /etc/celadon, readOnly: true}
        - {name: api-server-settings, mountPath: /etc/kubernetes/celadon, readOnly: true}
  volumes:
    - name: settings
      hostPath: {path: /etc/celadon, type: Directory}
    # A folder and not a file, so that a replaced configuration is seen. Its key stays readable by root alone.
    - name: api-server-settings
      hostPath: {path: /etc/kubernetes/celadon, type: Directory}
