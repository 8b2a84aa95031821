apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "celadon.metadata" (list . "") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "celadon.selector" . | nindent 6 }}
