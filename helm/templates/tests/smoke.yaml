apiVersion: v1
kind: Pod
metadata:
  {{- include "freshet.metadata" (dict
        "root" .
        "name" (print (include "freshet.fullname" .) "-test")
        "labels" (dict "app.kubernetes.io/component" "test")
        "annotations" (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation")) | nindent 2 }}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  securityContext:
    {{- toYaml .Values.podSecurityContext | nindent 4 }}
  containers:
    - name: test
      image: {{ quote .Values.testImage }}
      command:
        - sh
        - -c
        - |
          {{- .Files.Get "files/smoke-test.sh" | nindent 10 }}
        - smoke-test
      args:
        {{- range include "freshet.workloads" . | fromJsonArray }}
        - {{ include "freshet.url" (dict "root" $ "service" .service) }}
        {{- end }}
      securityContext:
        {{- toYaml .Values.securityContext | nindent 8 }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 32Mi}
  {{- with include "freshet.placement" . }}{{ trim . | nindent 2 }}{{ end }}
