{{/* The chosen library policies, as a JSON map from each name to its action, its params and its file. */}}
{{- define "celadon.library" -}}
{{- $chosen := dict -}}
{{- range $name, $value := .Values.library -}}
  {{- if or $value (kindIs "map" $value) -}}
    {{- $text := $.Files.Get (printf "library/%s/policy.yaml" $name) -}}
    {{- if not (contains "AdmissionPolicyBinding" $text) -}}
      {{- $known := list -}}
      {{- range $path, $_ := $.Files.Glob "library/*/policy.yaml" -}}
        {{- if contains "AdmissionPolicyBinding" ($.Files.Get $path) }}{{ $known = append $known (base (dir $path)) }}{{ end -}}
      {{- end -}}
      {{- fail (printf "library.%s: the library has no admission policy of that name; it has %s" $name (join ", " $known)) -}}
    {{- end -}}
    {{- $given := kindIs "map" $value | ternary $value (kindIs "string" $value | ternary (dict "action" $value) dict) -}}
    {{- $example := ($.Files.Get (printf "library/%s/params.yaml" $name) | fromYaml).data | default dict -}}
    {{- if and $given.params (not $example) }}{{ fail (printf "library.%s takes no params" $name) }}{{ end -}}
    {{- $params := dict -}}
    {{- range $key, $param := $given.params | default $example -}}
      {{- $_ := set $params $key (kindIs "slice" $param | ternary $param (list $param) | join "\n") -}}
    {{- end -}}
    {{- $_ := set $chosen $name (dict "action" ($given.action | default "Enforce") "params" $params "text" $text) -}}
  {{- end -}}
{{- end -}}
{{ toJson $chosen }}
{{- end }}

{{/* A library policy's file, with its bindings as the values have them. Takes the root context, the name and the choice. */}}
{{- define "celadon.libraryFile" -}}
{{- $root := index . 0 }}{{ $name := index . 1 }}{{ $choice := index . 2 -}}
{{- range $document := regexSplit `(?m)^---\r?\n` $choice.text -1 -}}
  {{- $object := fromYaml $document -}}
  {{- if hasSuffix "Binding" ($object.kind | default "") -}}
    {{- if eq $choice.action "Shadow" -}}
      {{- $_ := merge $object.metadata (dict "annotations" (dict "celadon.dev/enforcement" "Shadow")) -}}
    {{- else if ne $choice.action "Enforce" -}}
      {{- if not $object.spec.validationActions }}{{ fail (printf "library.%s mutates, so its action is Enforce or Shadow" $name) }}{{ end -}}
      {{- $_ := set $object.spec "validationActions" (list $choice.action) -}}
    {{- end -}}
    {{- with $object.spec.paramRef -}}
      {{- $_ := set . "name" (printf "%s-params-%s" (include "celadon.name" $root) $name) -}}
      {{- $_ := set . "namespace" $root.Release.Namespace -}}
    {{- end -}}
    {{- $document = printf "%s\n" (toYaml $object) -}}
  {{- end -}}
  {{- printf "---\n%s" $document -}}
{{- end -}}
{{- end }}

{{/* Every policy file of the release, as a JSON map from its name to its text. */}}
{{- define "celadon.policyFiles" -}}
{{- $files := dict -}}
{{- range $name, $choice := include "celadon.library" . | fromJson -}}
  {{- $_ := set $files (printf "library.%s.yaml" $name) (include "celadon.libraryFile" (list $ $name $choice)) -}}
{{- end -}}
{{- range $file, $text := .Values.policies -}}
  {{- if not (kindIs "string" $text) -}}
    {{- fail (printf "policies.%s must be a file's text; with --set-file, leave dots out of the name" $file) -}}
  {{- end -}}
  {{- $_ := set $files (regexMatch `\.(ya?ml|json)$` $file | ternary $file (printf "%s.yaml" $file)) $text -}}
{{- end -}}
{{ toJson $files }}
{{- end }}
