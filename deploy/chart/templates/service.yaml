apiVersion: v1
kind: Service
{{ include "celadon.metadata" (list . "") }}
spec:
  selector:
    {{- include "celadon.selector" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.service.port }}, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
