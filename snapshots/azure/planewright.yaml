# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: https://github.com/acme/platform.git
  branch: main
  auth: github-app
  appId: 1234
  installationId: 5678

argocd:
  expose:
    kind: ingress
    host: argocd.acme.example
    ingressClass: nginx
    tls:
      secretName: wildcard

# The Application that syncs the add-ons, and `argocd.expose`.
addonsParent: addons

# Changing the scope changes every resource's API group, which deletes it.
crossplane:
  scope: namespaced

# Each limits what apps, resources or people may do.
leastPrivilege:
  apps: true
  defaultProject: true
  admin: true
  accounts: true
  developers: true

# One provider is installed for each service.
clouds:
  azure:
    services: [network, storage]
    location: westeurope
    auth: managed-identity
    subscriptionId: "11111111-1111-1111-1111-111111111111"
    tenantId: "22222222-2222-2222-2222-222222222222"

# A first resource for each cloud. These cost money.
examples: true

apis:
  object-store:
    cloud: azure
    group: platform.acme.example

secrets:
  store: azure-key-vault
  auth: workload-identity
  url: https://acme.vault.azure.net
  tenantId: "22222222-2222-2222-2222-222222222222"
  clientId: "33333333-3333-3333-3333-333333333333"
