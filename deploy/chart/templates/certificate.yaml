{{- $name := include "celadon.name" . }}
{{- if not .Values.tls.certManager.enabled }}
{{- /* celadon fills this in, so it needs no right to create Secrets. */}}
apiVersion: v1
kind: Secret
{{ include "celadon.metadata" (list . "-tls") }}
{{- else }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "celadon.metadata" (list . "") }}
spec:
  secretName: {{ $name }}-issued
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef: {{ .Values.tls.certManager.issuerRef | default (dict "name" (printf "%s-ca" $name)) | toJson }}
{{- if not .Values.tls.certManager.issuerRef }}
{{- /* A long-lived CA, so that renewing the serving certificate leaves the webhooks' caBundle as it is. */}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "celadon.metadata" (list . "-root") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "celadon.metadata" (list . "-ca") }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "celadon.metadata" (list . "-ca") }}
spec:
  ca: {secretName: {{ $name }}-ca}
{{- end }}
{{- end }}
