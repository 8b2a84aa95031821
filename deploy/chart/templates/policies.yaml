{{- $files := include "celadon.policyFiles" . | fromJson }}
{{- if and .Values.existingPolicyConfigMap $files }}
{{- fail "set either policies and library, or existingPolicyConfigMap, not both; policySelector adds ConfigMaps to either" }}
{{- else if not .Values.existingPolicyConfigMap }}
apiVersion: v1
kind: ConfigMap
{{ include "celadon.metadata" (list . "-policies") }}
data:
  {{- range $file, $text := $files }}
  {{ quote $file }}: {{ toJson $text }}
  {{- end }}
{{- end }}
{{- /* In celadon's own namespace, params need no further rights, and no tenant can change them. */}}
{{- range $name, $choice := include "celadon.library" . | fromJson }}
{{- with $choice.params }}
---
apiVersion: v1
kind: ConfigMap
{{ include "celadon.metadata" (list $ (printf "-params-%s" $name)) }}
data: {{ toJson . }}
{{- end }}
{{- end }}
