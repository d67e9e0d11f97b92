description: Copies secrets from a store into the cluster. The spec's `secrets` installs it too
chart:
  repo: https://charts.external-secrets.io
  name: external-secrets
# renovate: datasource=helm depName=external-secrets registryUrl=https://charts.external-secrets.io
releases: [2.10.0]
provides: [external-secrets.io, generators.external-secrets.io]
parameters:
  replicas:
    description: How many pods of the controller to run. Without it, the chart's default
    type: integer
    min: 1
