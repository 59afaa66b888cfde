{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "freshet.metadata" (dict "root" . "name" (print (include "freshet.fullname" .) "-dashboard") "labels" .Values.dashboard.labels) | nindent 2 }}
data:
  freshet.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
