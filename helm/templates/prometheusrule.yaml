{{- if .Values.alerts.enabled }}
{{- $release := printf "namespace=%q, job=%q" .Release.Namespace (include "freshet.fullname" .) }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "freshet.metadata" (dict "root" . "labels" .Values.alerts.labels) | nindent 2 }}
spec:
  # docs/operations.md says what to do about each alert.
  groups:
    - name: freshet
      rules:
        {{- range $name, $_ := .Values.config.sources }}
        - alert: FreshetSourceDown
          expr: absent(freshet_source_healthy{ {{- $release }}, source="{{ $name }}"})
          for: 3m
          labels: {severity: critical}
          annotations:
            summary: No pod runs source {{ $name }}.
        {{- end }}
        {{- .Files.Get "files/alerts.yaml" | replace "{RELEASE" (print "{" $release) | nindent 8 }}
{{- end }}
