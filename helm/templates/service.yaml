{{- range include "freshet.workloads" . | fromJsonArray }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "freshet.metadata" (dict "root" $ "name" .service "annotations" $.Values.service.annotations) | nindent 2 }}
spec:
  selector:
    {{- include "freshet.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ .component }}
  ports:
    - name: http
      port: {{ $.Values.service.port }}
      targetPort: http
{{- end }}
