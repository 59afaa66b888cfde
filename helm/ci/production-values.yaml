# Everything at once: Entra ID, a canary, a poller beside the webhook, Kafka over TLS with SASL,
# autoscaling, a narrow network policy and monitoring.
image:
  registry: acme.azurecr.io

workloadIdentity:
  clientId: 00000000-0000-0000-0000-000000000001

mountSecrets: [kafka-ca]

config:
  kafka:
    bootstrap.servers: kafka.example.com:9093
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    sasl.jaas.config:
      secretKeyRef: {name: freshet-kafka-user, key: sasl.jaas.config}
    ssl.truststore.type: PEM
    ssl.truststore.location: /etc/freshet/secrets/kafka-ca/ca.crt
  topic:
    replication-factor: 3
  api:
    tokens:
      secretKeyRef: {name: freshet, key: api-tokens}
  status:
    tokens:
      secretKeyRef: {name: freshet, key: status-tokens}
  accounts:
    acme:
      identity: workload
    acmearchive:
      identity: workload
  sources:
    lake:
      type: webhook
      prefixes: [abfss://lake@acme.dfs.core.windows.net/]
      entra:
        tenant-id: 00000000-0000-0000-0000-000000000002
        audience: api://freshet
      canary:
        location: abfss://lake@acme.dfs.core.windows.net/_freshet/canary
    archive:
      type: poller
      prefixes: [abfss://archive@acmearchive.dfs.core.windows.net/]
      interval: 5m
      max-blobs: 2000000

autoscaling:
  enabled: true

ingress:
  enabled: true
  className: webapprouting.kubernetes.azure.com
  host: freshet.example.com
  tlsSecretName: freshet-tls
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 4m

networkPolicy:
  from:
    - namespaceSelector:
        matchExpressions:
          - key: kubernetes.io/metadata.name
            operator: In
            values: [app-routing-system, monitoring, airflow]
  egress:
    - ports:
        - port: 443
        - port: 9093

serviceMonitor:
  enabled: true
alerts:
  enabled: true
dashboard:
  enabled: true
