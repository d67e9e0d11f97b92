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

apis:
  object-store:
    cloud: aws
    group: platform.acme.example

# Each has a folder under infrastructure/ and a namespace.
environments:
  dev:
    developers: [team-payments]
  staging: {}
  prod:
    protect: true
    cluster: prod-eu
    clouds:
      aws:
        region: eu-west-1

apps:
  podinfo:
    chart:
      repo: https://stefanprodan.github.io/podinfo
      name: podinfo
      version: 6.9.0
    versions:
      prod: 6.8.0
  keda:
    chart:
      repo: https://kedacore.github.io/charts
      name: keda
      version: 2.17.0
    sync: no-prune
    platform: true
  shop:
    kind: kustomize
    environments: [dev, prod]
  billing:
    kind: local-chart
    sync: manual
    environments: [dev]
  notices:
    kind: manifests
    environments: [staging]
