{{- define "freshet.name" -}}
{{ .Values.nameOverride | default .Chart.Name }}
{{- end }}

{{/* Short enough to take a suffix and still be a DNS label. */}}
{{- define "freshet.fullname" -}}
{{- $name := include "freshet.name" . -}}
{{- $derived := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{ .Values.fullnameOverride | default $derived | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "freshet.selector" -}}
app.kubernetes.io/name: {{ include "freshet.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "freshet.labels" -}}
{{ include "freshet.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The body of an object's metadata, from: root, and optionally name, labels and annotations. */}}
{{- define "freshet.metadata" -}}
name: {{ .name | default (include "freshet.fullname" .root) }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- merge (include "freshet.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 2 }}
{{- with .annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "freshet.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "freshet.fullname" .) }}
{{- end }}

{{- define "freshet.image" -}}
{{- with .Values.image -}}
{{ .registry }}/{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{- define "freshet.url" -}}
http://{{ .service }}.{{ .root.Release.Namespace }}.svc:{{ .root.Values.service.port }}
{{- end }}

{{/* The command that prints a referenced secret. */}}
{{- define "freshet.readSecret" -}}
kubectl get secret --namespace {{ .root.Release.Namespace }} {{ .reference.name }} -o go-template='{{ printf "{{index .data %q | base64decode}}" .reference.key }}'
{{- end }}
