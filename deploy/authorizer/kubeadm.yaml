# The part of a kubeadm configuration that puts celadon first among the API server's authorizers.
# `celadon manifests authorization --output-dir /etc/kubernetes/celadon` writes the files that it names.
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
apiServer:
  extraArgs:
    # With this set, kubeadm leaves out its own --authorization-mode.
    - name: authorization-config
      value: /etc/kubernetes/celadon/authorization.yaml
  extraVolumes:
    # A folder and not a file, so that the API server sees a replaced configuration.
    - name: celadon
      hostPath: /etc/kubernetes/celadon
      mountPath: /etc/kubernetes/celadon
      pathType: Directory
      readOnly: true
