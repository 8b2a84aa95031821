{{- /* The new image loads the new policies before Helm changes anything. An upgrade that changes neither starts no Pod. */}}
{{- $name := include "celadon.name" . }}
{{- $files := include "celadon.policyFiles" . | fromJson }}
{{- $image := include "celadon.image" . }}
{{- $liveFiles := (lookup "v1" "ConfigMap" .Release.Namespace (printf "%s-policies" $name)).data | default dict }}
{{- $livePod := (((lookup "apps/v1" "Deployment" .Release.Namespace $name).spec).template).spec | default dict }}
{{- $liveImage := (first ($livePod.containers | default (list dict))).image | default "" }}
{{- $liveSource := ((first ($livePod.volumes | default (list dict))).configMap).name | default "" }}
{{- $existing := .Values.existingPolicyConfigMap }}
{{- $isSame := and (eq $image $liveImage) (empty $existing | ternary (eq (toJson $files) (toJson $liveFiles)) (eq $existing $liveSource)) }}
{{- if and (or $files $existing) (not $isSame) (ne (toString (.Values.upgradeCheck).enabled) "false") }}
{{- if $files }}
apiVersion: v1
kind: ConfigMap
{{ include "celadon.metadata" (list . "-check") }}
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  {{- range $file, $text := $files }}
  {{ quote $file }}: {{ toJson $text }}
  {{- end }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
{{ include "celadon.metadata" (list . "-check") }}
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 240
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      {{- /* Not the servers' labels, or their Service and disruption budget would select this Pod. */}}
      labels: {{ merge (dict "app.kubernetes.io/name" "celadon-check" "app.kubernetes.io/instance" .Release.Name) .Values.podLabels | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      restartPolicy: Never
      {{- range $key := list "nodeSelector" "tolerations" }}
      {{- with get $.Values $key }}{{ toYaml (dict $key .) | nindent 6 }}{{ end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
      securityContext: {{ mergeOverwrite $restricted (.Values.podSecurityContext | default dict) | toJson }}
      containers:
        - name: celadon
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- /* It fails on just what `serve` would fail on, where `lint` would also judge the policies. */}}
          args: [manifests, webhooks, --policies=/etc/celadon/policies, {{ printf "--namespace=%s" .Release.Namespace | quote }}]
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policies, mountPath: /etc/celadon/policies, readOnly: true}
      volumes:
        - name: policies
          configMap:
            name: {{ $existing | default (printf "%s-check" $name) | quote }}
{{- end }}
