{{- /* GKE admits a Pod of a system priority class only into a namespace that has a quota for that class. */}}
{{- $quota := .Values.resourceQuota | default dict }}
{{- if and (hasPrefix "system-" (.Values.priorityClassName | default "")) (dig "enabled" true $quota) }}
apiVersion: v1
kind: ResourceQuota
{{ include "celadon.metadata" (list . "") }}
spec:
  hard:
    pods: {{ max 100 (mul 3 .Values.replicas) | quote }}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [{{ quote .Values.priorityClassName }}]}
{{- end }}
