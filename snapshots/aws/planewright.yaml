# yaml-language-server: $schema=.planewright/schema.json
# Edit this file, then run `planewright regenerate`. Edits to generated files are kept.
format: 1
name: platform

# Where Argo CD reads this repository.
repo:
  url: https://github.com/acme/platform.git
  branch: main
  auth: token

argocd:
  expose:
    kind: load-balancer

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
    services: [s3, ec2]
    region: eu-central-1
    auth: web-identity
    roleArn: arn:aws:iam::123456789012:role/crossplane
    assumeRoles:
      - roleArn: arn:aws:iam::210987654321:role/deployer
        externalId: "012345"

# A first resource for each cloud. These cost money.
examples: true

secrets:
  store: aws-secrets-manager

ci:
  kind: gitlab
  source: https://git.acme.example/tools/planewright.git
  tag: v0.1.0
