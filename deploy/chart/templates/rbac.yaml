{{- $name := include "celadon.name" . }}
apiVersion: v1
kind: ServiceAccount
{{ include "celadon.metadata" (list . "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "celadon.clusterMetadata" (list . "") }}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, update]
  {{- range .Values.rbac.params }}
  {{- if not .namespaces }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get, list, watch]}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "celadon.clusterMetadata" (list . "") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "celadon.metadata" (list . "") }}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  {{- if .Values.policySelector }}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  {{- end }}
  {{- if not .Values.tls.certManager.enabled }}
  - {apiGroups: [""], resources: [secrets], resourceNames: [{{ $name }}-tls], verbs: [get, update]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "celadon.metadata" (list . "") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- range $namespace := include "celadon.paramNamespaces" . | fromJsonArray }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "celadon.clusterMetadata" (list $ "-params") }}
  namespace: {{ quote $namespace }}
rules:
  {{- range $.Values.rbac.params }}
  {{- if has $namespace (.namespaces | default list) }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get, list, watch]}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "celadon.clusterMetadata" (list $ "-params") }}
  namespace: {{ quote $namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-params}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
