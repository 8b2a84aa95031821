{{- $name := include "celadon.name" . }}
apiVersion: apps/v1
kind: Deployment
{{ include "celadon.metadata" (list . "") }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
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
        celadon.dev/has-policies: {{ not (empty .Values.policies) | quote }}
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "celadon.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: celadon
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --policies=/etc/celadon/policies
            - --listen=[::]:8443
            - --metrics-listen=[::]:8080
            - --in-cluster
            - --namespace={{ .Release.Namespace }}
            - --register={{ $name }}
            - --service={{ $name }}
            - --service-port={{ .Values.service.port }}
            - --webhook-timeout={{ .Values.webhook.timeoutSeconds }}
            {{- range .Values.webhook.spareNamespaces }}
            - {{ printf "--spare-namespace=%v" . | quote }}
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
            - --max-body-bytes={{ .Values.limits.maxBodyBytes }}
            - --max-buffered-bytes={{ .Values.limits.maxBufferedBytes }}
            - --max-review-memory={{ .Values.limits.maxReviewMemory }}
            - --max-expensive-reviews={{ .Values.limits.maxExpensiveReviews }}
            - --shutdown-delay=5s
            - --log-level={{ .Values.logLevel }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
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
