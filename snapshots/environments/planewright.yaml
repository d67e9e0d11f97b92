format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
clouds: {aws: {}}
apis: {object-store: {cloud: aws, group: platform.acme.example}}
environments:
  dev: {developers: [team-payments]}
  staging: {}
  prod: {protect: true, cluster: prod-eu, clouds: {aws: {region: eu-west-1}}}
apps:
  podinfo: {chart: {repo: "https://stefanprodan.github.io/podinfo", name: podinfo, version: 6.9.0}, versions: {prod: 6.8.0}}
  keda: {chart: {repo: "https://kedacore.github.io/charts", name: keda, version: 2.17.0}, platform: true, sync: no-prune}
  shop: {kind: kustomize, environments: [dev, prod]}
  billing: {kind: local-chart, sync: manual, environments: [dev]}
  notices: {kind: manifests, environments: [staging]}
