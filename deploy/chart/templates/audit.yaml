{{- $audit := .Values.audit | default dict }}
{{- if $audit.enabled }}
{{- $name := include "celadon.name" . }}
apiVersion: batch/v1
kind: CronJob
{{- /* A CronJob's name has room for 52 characters. */}}
{{- $short := $name | trunc 46 | trimSuffix "-" }}
metadata:
  name: {{ $short }}-audit
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "celadon.labels" . | nindent 4 }}
spec:
  schedule: {{ $audit.schedule | default "17 * * * *" | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 3000
      template:
        metadata:
          {{- /* Not the servers' labels, or their Service and disruption budget would select this Pod. */}}
          labels: {{ merge (dict "app.kubernetes.io/name" "celadon-audit" "app.kubernetes.io/instance" .Release.Name) .Values.podLabels | toJson }}
          annotations: {{ toJson .Values.podAnnotations }}
        spec:
          serviceAccountName: {{ $name }}-audit
          restartPolicy: Never
          {{- range $key := list "nodeSelector" "tolerations" }}
          {{- with get $.Values $key }}{{ toYaml (dict $key .) | nindent 10 }}{{ end }}
          {{- end }}
          {{- with .Values.image.pullSecrets }}
          imagePullSecrets: {{ toJson . }}
          {{- end }}
          {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
          securityContext: {{ mergeOverwrite $restricted (.Values.podSecurityContext | default dict) | toJson }}
          containers:
            - name: celadon
              image: {{ include "celadon.image" . | quote }}
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              args:
                - check
                - --policies=/etc/celadon/policies
                - --in-cluster
                - --write-reports={{ $name }}
                - --fail-on=never
                {{- range $audit.extraArgs }}
                - {{ quote . }}
                {{- end }}
              resources: {{ $audit.resources | default dict | toJson }}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: policies, mountPath: /etc/celadon/policies, readOnly: true}
          volumes:
            - name: policies
              configMap:
                name: {{ .Values.existingPolicyConfigMap | default (printf "%s-policies" $name) | quote }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "celadon.metadata" (list . "-audit") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "celadon.clusterMetadata" (list . "-audit") }}
rules:
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    verbs: [list, create, update, delete]
  - apiGroups: [""]
    resources: [namespaces, pods, replicationcontrollers, persistentvolumeclaims, services, configmaps, serviceaccounts, limitranges]
    verbs: [list]
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [list]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list]}
  {{- range concat ($audit.rbac | default list) .Values.rbac.params }}
  {{- if not .namespaces }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [list]}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "celadon.clusterMetadata" (list . "-audit") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-audit}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-audit, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
