{{- if .Values.ingress.enabled }}
{{- $paths := list "/v1/events" }}
{{- range include "freshet.webhooks" . | fromJsonArray }}{{ $paths = append $paths (print "/v1/events/" .) }}{{ end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "freshet.metadata" (dict "root" . "annotations" .Values.ingress.annotations) | nindent 2 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .Values.ingress.host }}]
      {{- with .Values.ingress.tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .Values.ingress.host }}
      http:
        # Exact, because under a prefix some controllers would pass on /v1/events/../../q/metrics.
        paths:
          {{- range $paths }}
          - path: {{ . }}
            pathType: Exact
            backend:
              service:
                name: {{ include "freshet.fullname" $ }}
                port:
                  name: http
          {{- end }}
{{- end }}
