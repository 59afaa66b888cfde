{{- if and .Values.podDisruptionBudget.enabled (include "freshet.replicated" .) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "freshet.metadata" (dict "root" .) | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  # No pod is ready while Kafka is down, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "freshet.selector" . | nindent 6 }}
      app.kubernetes.io/component: watcher
{{- end }}
