# For an account that sends no events: one pod lists it.
image:
  registry: acme.azurecr.io

config:
  kafka:
    bootstrap.servers: kafka.example.com:9092
  status:
    tokens:
      secretKeyRef: {name: freshet, key: status-tokens}
  accounts:
    acme:
      sas-token:
        secretKeyRef: {name: freshet, key: sas-token}
  sources:
    landing:
      type: poller
      prefixes: [abfss://landing@acme.dfs.core.windows.net/partners]
      interval: 1m
