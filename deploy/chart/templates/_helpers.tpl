{{- define "celadon.name" -}}
{{- if contains "celadon" .Release.Name -}}
{{ .Release.Name | trunc 50 | trimSuffix "-" }}
{{- else -}}
{{ printf "%s-celadon" .Release.Name | trunc 50 | trimSuffix "-" }}
{{- end -}}
{{- end }}

{{- define "celadon.selector" -}}
app.kubernetes.io/name: celadon
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "celadon.labels" -}}
{{ include "celadon.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of a namespaced object. Takes the root context, a suffix for the name and, optionally, labels. */}}
{{- define "celadon.metadata" -}}
{{- $root := index . 0 -}}
metadata:
  name: {{ include "celadon.name" $root }}{{ index . 1 }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels:
    {{- include "celadon.labels" $root | nindent 4 }}
    {{- range $labels := slice . 2 }}
    {{- with $labels }}{{ toYaml . | nindent 4 }}{{ end }}
    {{- end }}
{{- end }}

{{- define "celadon.clusterMetadata" -}}
metadata:
  name: {{ include "celadon.name" . }}
  labels:
    {{- include "celadon.labels" . | nindent 4 }}
{{- end }}
