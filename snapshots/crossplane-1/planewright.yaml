# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: "1.10"

# Where Argo CD reads this repository.
repo:
  url: git@github.com:acme/platform.git
  branch: "no"

argocd:
  namespace: gitops

# The Application that syncs the add-ons, and `argocd.expose`.
addonsParent: addons

# Changing the scope changes every resource's API group, which deletes it.
crossplane:
  namespace: control-plane
  scope: cluster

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
  azure:
    services: [network]
    location: westeurope
    auth: workload-identity
    subscriptionId: "11111111-1111-1111-1111-111111111111"
    tenantId: "22222222-2222-2222-2222-222222222222"
    clientId: "33333333-3333-3333-3333-333333333333"
  gcp:
    services: [storage]
    project: acme-dev
    region: europe-west1
  terraform: {}

# A first resource for each cloud. These cost money.
examples: true

apis:
  object-store:
    cloud: aws
    group: platform.acme.example

# Each has a folder under infrastructure/ and a namespace.
environments:
  "012345678901":
    protect: true
    developers: ["on"]

# First versions only: after that, the manifests own their pins.
versions:
  argocd: v2.12.3
  crossplane: 1.20.11
