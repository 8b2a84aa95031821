{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "celadon.metadata" (list . "") }}
spec:
  podSelector:
    matchLabels:
      {{- include "celadon.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: metrics}]
    - ports: [{port: https}]
      from:
        {{- range .Values.networkPolicy.apiServerCIDRs }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- else }}
        {{- fail "networkPolicy.enabled needs networkPolicy.apiServerCIDRs" }}
        {{- end }}
{{- end }}
