# Event Grid writes to an event hub, which the watcher reads through its Kafka endpoint.
image:
  registry: acme.azurecr.io

config:
  kafka:
    bootstrap.servers: kafka.example.com:9092
  status:
    tokens:
      secretKeyRef: {name: freshet, key: status-tokens}
  sources:
    lake:
      type: event-hubs
      prefixes: [abfss://lake@acme.dfs.core.windows.net/]
      topic: storage-events
      connection-string:
        secretKeyRef: {name: freshet, key: event-hubs-connection-string}
