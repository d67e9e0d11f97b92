description: Issues and renews TLS certificates
chart:
  repo: https://charts.jetstack.io
  name: cert-manager
# renovate: datasource=helm depName=cert-manager registryUrl=https://charts.jetstack.io
releases: [v1.21.3]
provides: [cert-manager.io, acme.cert-manager.io]
parameters:
  replicas:
    description: How many pods of the controller to run. Without it, the chart's default
    type: integer
    min: 1
