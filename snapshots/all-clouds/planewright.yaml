# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: https://github.com/acme/platform.git
  branch: main

# The Application that syncs the add-ons, and `argocd.expose`.
addonsParent: addons

# Changing the scope changes every resource's API group, which deletes it.
crossplane:
  scope: namespaced
  functions: [go-templating, auto-ready]

# Each limits what apps, resources or people may do.
leastPrivilege:
  apps: true
  defaultProject: true
  admin: true
  accounts: true
  developers: true

# One provider is installed for each service.
clouds:
  aws:
    services: [s3]
    region: eu-central-1
    auth: pod-identity
  azure:
    services: [network]
    location: westeurope
    auth: managed-identity
    subscriptionId: "11111111-1111-1111-1111-111111111111"
    tenantId: "22222222-2222-2222-2222-222222222222"
    clientId: "33333333-3333-3333-3333-333333333333"
  gcp:
    services: [storage]
    project: acme-dev
    region: europe-west1
  terraform:
    backend:
      kind: gcs
      settings:
        bucket: acme-state
    gitCredentials: false
    clouds: [aws, azure, gcp]

# A first resource for each cloud. These cost money.
examples: true

secrets:
  store: aws-secrets-manager
  auth: pod-identity

apps:
  podinfo:
    chart:
      repo: https://stefanprodan.github.io/podinfo
      name: podinfo
      version: 6.9.0
