{{- $name := include "celadon.name" . }}
{{- /* With --reuse-values, an upgrade lacks the values that are newer than the release. */}}
{{- $webhookPort := (.Values.ports).webhook | default 8443 | int }}
{{- $metricsPort := (.Values.ports).metrics | default 8080 | int }}
apiVersion: apps/v1
kind: Deployment
{{ include "celadon.metadata" (list . "") }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if and .Values.hostNetwork (gt (int .Values.replicas) 1) }}
    {{- /* Each replica takes its node's ports, and there may be no node to spare. */}}
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
    {{- else }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "celadon.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "celadon.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        # A running server takes a suddenly empty set for an accident, so removing the last policy restarts it.
        celadon.dev/has-policies: {{ not (empty (include "celadon.policyFiles" . | fromJson)) | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}
      terminationGracePeriodSeconds: 40
      {{- range $key := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}{{ toYaml (dict $key .) | nindent 6 }}{{ end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "celadon.selector" . | nindent 14 }}
      {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
      securityContext: {{ mergeOverwrite $restricted (.Values.podSecurityContext | default dict) | toJson }}
      containers:
        - name: celadon
          image: {{ include "celadon.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --policies=/etc/celadon/policies
            {{- with .Values.policySelector }}
            - {{ printf "--policy-selector=%s" . | quote }}
            {{- end }}
            {{- with .Values.decisionLog }}
            - --decision-log={{ join "," . }}
            {{- end }}
            {{- if .Values.warnWorkloads }}
            - --warn-workloads
            {{- end }}
            - --listen=[::]:{{ $webhookPort }}
            - --metrics-listen=[::]:{{ $metricsPort }}
            - --in-cluster
            - --namespace={{ .Release.Namespace }}
            - --register={{ $name }}
            - --service={{ $name }}
            - --service-port={{ .Values.service.port }}
            - --webhook-timeout={{ .Values.webhook.timeoutSeconds }}
            {{- range .Values.webhook.spareNamespaces }}
            - {{ printf "--spare-namespace=%v" . | quote }}
            {{- end }}
            {{- range include "celadon.paramNamespaces" . | fromJsonArray }}
            - {{ printf "--param-namespace=%s" . | quote }}
            {{- end }}
            {{- if .Values.tls.certManager.enabled }}
            - --tls-cert=/etc/celadon/tls/tls.crt
            - --tls-key=/etc/celadon/tls/tls.key
            - --tls-ca=/etc/celadon/tls/ca.crt
            {{- else }}
            - --tls-secret={{ $name }}-tls
            - --tls-lifetime={{ .Values.tls.lifetime }}
            {{- end }}
            {{- if .Values.tls.clientCASecret }}
            - --client-ca=/etc/celadon/client-ca/ca.crt
            {{- end }}
            - --max-body-bytes={{ include "celadon.text" .Values.limits.maxBodyBytes }}
            - --max-buffered-bytes={{ include "celadon.text" .Values.limits.maxBufferedBytes }}
            - --max-review-memory={{ include "celadon.text" .Values.limits.maxReviewMemory }}
            - --max-cached-param-bytes={{ include "celadon.text" (.Values.limits.maxCachedParamBytes | default "64Mi") }}
            - --max-expensive-reviews={{ .Values.limits.maxExpensiveReviews }}
            - --shutdown-delay=5s
            - --log-level={{ .Values.logLevel }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: https, containerPort: {{ $webhookPort }}}
            - {name: metrics, containerPort: {{ $metricsPort }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policies, mountPath: /etc/celadon/policies, readOnly: true}
            {{- if .Values.tls.certManager.enabled }}
            - {name: tls, mountPath: /etc/celadon/tls, readOnly: true}
            {{- end }}
            {{- if .Values.tls.clientCASecret }}
            - {name: client-ca, mountPath: /etc/celadon/client-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: policies
          configMap:
            name: {{ .Values.existingPolicyConfigMap | default (printf "%s-policies" $name) | quote }}
        {{- if .Values.tls.certManager.enabled }}
        - name: tls
          secret:
            secretName: {{ $name }}-issued
        {{- end }}
        {{- with .Values.tls.clientCASecret }}
        - name: client-ca
          secret:
            secretName: {{ quote . }}
            items: [{key: ca.crt, path: ca.crt}]
        {{- end }}
