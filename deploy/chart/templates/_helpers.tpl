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

{{/* Likewise, without the release's namespace. */}}
{{- define "celadon.clusterMetadata" -}}
metadata:
  name: {{ include "celadon.name" (first .) }}{{ last . }}
  labels:
    {{- include "celadon.labels" (first .) | nindent 4 }}
{{- end }}

{{/* A value that may be a number. Helm reads numbers in files as floats, and would print 20261225 as 2.0261225e+07. */}}
{{- define "celadon.text" -}}
{{- if kindIs "string" . -}}
{{ . }}
{{- else if ge (float64 .) 9007199254740992.0 -}}
{{ fail (printf "%v has lost digits as a number: put it in quotes" .) }}
{{- else -}}
{{ toJson . }}
{{- end -}}
{{- end }}

{{- define "celadon.image" -}}
{{ printf "%s:%s" .Values.image.repository (include "celadon.text" (.Values.image.tag | default .Chart.AppVersion)) }}
{{- end }}

{{/* The namespaces that rbac.params names, as a JSON list. */}}
{{- define "celadon.paramNamespaces" -}}
{{- $all := list -}}
{{- range .Values.rbac.params }}{{ $all = concat $all (.namespaces | default list) }}{{ end -}}
{{ $all | uniq | sortAlpha | toJson }}
{{- end }}
