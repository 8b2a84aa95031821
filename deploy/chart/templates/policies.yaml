{{- if and .Values.existingPolicyConfigMap .Values.policies }}
{{- fail "set either policies or existingPolicyConfigMap, not both" }}
{{- else if not .Values.existingPolicyConfigMap }}
apiVersion: v1
kind: ConfigMap
{{ include "celadon.metadata" (list . "-policies") }}
data:
  {{- range $file, $text := .Values.policies }}
  {{- if not (kindIs "string" $text) }}
  {{- fail (printf "policies.%s must be a file's text; with --set-file, leave dots out of the name" $file) }}
  {{- end }}
  {{ regexMatch `\.(ya?ml|json)$` $file | ternary $file (printf "%s.yaml" $file) | quote }}: {{ toJson $text }}
  {{- end }}
{{- end }}
