# Event Grid writes to a Storage Queue, so the cluster needs no public address.
image:
  registry: acme.azurecr.io

workloadIdentity:
  clientId: 00000000-0000-0000-0000-000000000001

config:
  kafka:
    bootstrap.servers: kafka.example.com:9092
  status:
    tokens:
      secretKeyRef: {name: freshet, key: status-tokens}
  accounts:
    acme:
      identity: workload
  sources:
    lake:
      type: queue
      prefixes: [abfss://lake@acme.dfs.core.windows.net/]
      account: acme
      queue: freshet-events
