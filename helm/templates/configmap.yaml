{{- range include "freshet.workloads" . | fromJsonArray }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "freshet.metadata" (dict "root" $ "name" .name) | nindent 2 }}
data:
  watcher.yaml: |
    {{- dict "freshet" .settings.plain | toYaml | nindent 4 }}
{{- end }}
