{{/* Pod fields that pass through to every pod of the release, the test's included. */}}
{{- define "freshet.placement" -}}
{{- $fields := set (pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity") "imagePullSecrets" .Values.image.pullSecrets }}
{{- range $name, $value := $fields }}
{{- if $value }}
{{ dict $name $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}
