# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: https://github.com/acme/platform.git
  branch: main

argocd:
  ha: true
  shards: 3
  expose:
    kind: traefik
    host: argocd.acme.example
    ingressClass: traefik
    middlewares: [office-only]
    tls:
      issuer: letsencrypt
      email: platform@acme.example
  sso:
    kind: entra
    tenantId: "22222222-2222-2222-2222-222222222222"
    clientId: "44444444-4444-4444-4444-444444444444"
    adminGroups: ["55555555-5555-5555-5555-555555555555"]
    readOnlyGroups: ["66666666-6666-6666-6666-666666666666"]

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
  aws:
    services: [s3]
    region: eu-central-1
    auth: irsa
    roleArn: arn:aws:iam::123456789012:role/crossplane
  azure:
    services: [network]
    location: westeurope
  gcp:
    services: [storage]
    project: acme-dev
    region: europe-west1
    auth: workload-identity
    serviceAccount: crossplane@acme-dev.iam.gserviceaccount.com
  terraform: {}

# A first resource for each cloud. These cost money.
examples: true

apis:
  object-store:
    cloud: aws
    group: platform.acme.example

secrets:
  store: aws-secrets-manager
  auth: irsa
  roleArn: arn:aws:iam::123456789012:role/secrets

# Each has a folder under infrastructure/ and a namespace.
environments:
  dev:
    developers: ["77777777-7777-7777-7777-777777777777"]
  prod:
    protect: true
    clusterSelector:
      tier: prod
    clouds:
      aws:
        roleArn: arn:aws:iam::210987654321:role/crossplane
      azure:
        auth: workload-identity
        subscriptionId: "11111111-1111-1111-1111-111111111111"
        tenantId: "22222222-2222-2222-2222-222222222222"
        clientId: "33333333-3333-3333-3333-333333333333"
      gcp:
        project: acme-prod
        serviceAccount: crossplane@acme-prod.iam.gserviceaccount.com

apps:
  podinfo:
    chart:
      repo: https://stefanprodan.github.io/podinfo
      name: podinfo
      version: 6.9.0

addons: [traefik, cert-manager]

ci:
  kind: github
  source: https://git.acme.example/tools/planewright.git
  tag: v0.1.0

patches:
  - target:
      kind: Application
      name: "*"
    patch:
      metadata:
        labels:
          acme.example/cost-centre: "0123"

templates: house
