{{- if .Values.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "celadon.metadata" (list . "" .Values.metrics.serviceMonitor.labels) }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "celadon.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- if .Values.metrics.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "celadon.metadata" (list . "" .Values.metrics.prometheusRule.labels) }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if (.Values.metrics.dashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "celadon.metadata" (list . "-dashboard" (.Values.metrics.dashboard.labels | default (dict "grafana_dashboard" "1"))) }}
data:
  celadon.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
