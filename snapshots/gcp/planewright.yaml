# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: https://github.com/acme/platform.git
  branch: main

argocd:
  expose:
    kind: gateway
    host: argocd.acme.example
    gateway:
      name: public
      namespace: gateways

# The Application that syncs the add-ons, and `argocd.expose`.
addonsParent: expose-bootstrap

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
  gcp:
    services: [storage]
    project: acme-dev
    region: europe-west1

# A first resource for each cloud. These cost money.
examples: true

apis:
  object-store:
    cloud: gcp
    group: platform.acme.example

secrets:
  store: gcp-secret-manager
  auth: workload-identity
  serviceAccount: secrets@acme-dev.iam.gserviceaccount.com
