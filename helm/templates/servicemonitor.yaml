{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "freshet.metadata" (dict "root" . "labels" .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "freshet.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /q/metrics
      interval: {{ .Values.serviceMonitor.interval }}
      # One job for the replicas and the poller, which the alerts and the dashboard select.
      relabelings:
        - action: replace
          targetLabel: job
          replacement: {{ include "freshet.fullname" . }}
{{- end }}
