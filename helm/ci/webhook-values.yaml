# Event Grid posts to a public ingress. The watcher needs no storage credentials.
image:
  registry: acme.azurecr.io

config:
  kafka:
    bootstrap.servers: kafka.example.com:9092
  api:
    tokens:
      secretKeyRef: {name: freshet, key: api-tokens}
  status:
    tokens:
      secretKeyRef: {name: freshet, key: status-tokens}
  sources:
    lake:
      type: webhook
      prefixes: [abfss://lake@acme.dfs.core.windows.net/]
      secrets:
        secretKeyRef: {name: freshet, key: webhook-secrets}

ingress:
  enabled: true
  className: webapprouting.kubernetes.azure.com
  host: freshet.example.com
  tlsSecretName: freshet-tls
  annotations:
    # NGINX stops at 1 MiB by default, and Event Grid does not retry a 413.
    nginx.ingress.kubernetes.io/proxy-body-size: 4m
    # The access log would hold the secret that is in the webhook's URL.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
