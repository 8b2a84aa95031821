{{- /* celadon fills these in and never creates them, so they belong to the release and go when it does. */}}
{{- range list "Mutating" "Validating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ . }}WebhookConfiguration
{{ include "celadon.clusterMetadata" (list $ "") }}
  {{- with $.Values.webhook.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- end }}
