# What each command's help ends with. The tests run the examples.

add: |-
  Examples:
    planewright add service aws:ec2
    planewright add env prod --protect

add addon: |-
  Examples:
    planewright add addon cert-manager
    planewright add addon traefik --param replicas=2

add api: |-
  Examples:
    planewright add api object-store --cloud aws --group platform.acme.example

add app: |-
  Examples:
    planewright add app podinfo --chart podinfo --version 6.9.0 \
      --chart-repo https://stefanprodan.github.io/podinfo
    planewright add app keda --version 2.17.0 --platform --sync no-prune \
      --chart-repo https://kedacore.github.io/charts
    planewright add app shop --kind kustomize --env dev

add cloud: |-
  Examples:
    planewright add cloud gcp --set clouds.gcp.project=acme-prod
    planewright add cloud azure --service network,storage

add env: |-
  Examples:
    planewright add env prod --protect --cluster prod-eu
    planewright add env edge --cluster-selector tier=edge --developers team-edge
    planewright add env audit \
      --set environments.audit.clouds.aws.region=eu-north-1

add provider: |-
  Examples:
    planewright add provider helm
    planewright add provider xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.12.0

add resource: |-
  Examples:
    planewright add resource aws-bucket logs --env dev
    planewright add resource aws-vpc main --env dev --connection-secret main-vpc
    planewright add resource aws:sqs/Queue jobs --env dev --field delaySeconds=30

add service: |-
  Examples:
    planewright add service aws:ec2
    planewright add service aws:rds aws:iam

adopt: |-
  Examples:
    planewright adopt --dry-run
    planewright adopt --root argocd/root.yaml

bootstrap: |-
  Nothing is changed until every check has passed. Running it again is safe, and goes on where it stopped. A Secret that is not given with --secret is kept if the cluster has it, or else taken from the cloud's usual environment variables, or else asked for.

  Examples:
    planewright bootstrap --dry-run
    planewright bootstrap --dry-run --context kind-platform --output json

catalog: |-
  Examples:
    planewright catalog
    planewright catalog traefik

check: |-
  To silence a rule, end the line with `# planewright: ignore RULE`, or list the rule under `check.ignore` in planewright.yaml.

  Examples:
    planewright check --strict
    planewright check ../platform --repo-url https://github.com/acme/platform.git
    planewright check --output sarif > planewright.sarif

completions: |-
  Examples:
    planewright completions bash

derive-schemas: |-
  Examples:
    planewright derive-schemas crds/provider-aws src/schema/tables/provider-aws.table

diff: |-
  Examples:
    planewright diff
    planewright diff --output json

graph: |-
  Examples:
    planewright graph
    planewright graph ../platform --output mermaid

improve: |-
  Examples:
    planewright improve health-checks retries
    planewright improve --all --dry-run

init: |-
  Examples:
    planewright init platform --repo-url https://github.com/acme/platform.git \
      --cloud aws,azure --yes
    planewright init platform --repo-url git@github.com:acme/platform.git \
      --service aws:s3,aws:rds --env dev,prod \
      --set clouds.aws.region=eu-west-1 --yes
    planewright init copy --spec planewright.yaml --dry-run

man: |-
  Examples:
    planewright man
    planewright man add app

plan: |-
  It exits with 3 for a delete, a strand, a stuck change or a pruned volume, unless a commit between base and head has a trailer such as `Allow-Delete: Bucket prod/logs`.

  Examples:
    planewright plan
    planewright plan --base HEAD~1 --head HEAD
    planewright plan --download --output markdown

regenerate: |-
  Examples:
    planewright regenerate
    planewright regenerate --set argocd.ha=true
    planewright regenerate --pin crossplane=2.3.3
    planewright regenerate --restore crossplane/values.yaml

remove: |-
  Examples:
    planewright remove service aws:s3
    planewright remove cloud aws --dry-run

render: |-
  Credentials, and the values of Secrets, are masked.

  Examples:
    planewright render providers-aws
    planewright render infrastructure-dev --composed
    planewright render --download --output json

schema: |-
  Examples:
    planewright schema

status: |-
  Examples:
    planewright status
    planewright status --check --output json

upgrade: |-
  Examples:
    planewright upgrade
    planewright upgrade crossplane --major
    planewright upgrade --pin argocd=v3.4.3 --new-branch upgrade
