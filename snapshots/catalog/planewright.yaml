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
  providers: [kubernetes, helm, xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.12.0]

# Each limits what apps, resources or people may do.
leastPrivilege:
  apps: true
  defaultProject: true
  admin: true
  accounts: true
  developers: true

addons:
  cert-manager: {}
  external-secrets:
    replicas: 2
  traefik:
    replicas: 2
    defaultClass: false
