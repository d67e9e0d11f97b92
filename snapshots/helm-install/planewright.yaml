# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: ssh://git@git.acme.example:2222/infra/platform.git
  branch: main
  knownHosts:
    - "[git.acme.example]:2222 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0"

argocd:
  install: helm
  ha: true
  shards: 2
  expose:
    kind: ingress
    host: argocd.acme.example
    tls:
      issuer: self-signed
  sso:
    kind: oidc
    issuer: https://login.acme.example/realms/main
    clientId: argocd
    adminGroups: [platform]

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

secrets:
  store: vault
  auth: kubernetes
  url: https://vault.acme.example

addons: [traefik, cert-manager]
