format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
crossplane: {functions: [go-templating, auto-ready]}
clouds: {aws: {auth: pod-identity}, azure: {}, gcp: {project: acme-dev}, terraform: {gitCredentials: false, backend: {kind: s3, settings: {bucket: acme-state, key: crossplane.tfstate, region: eu-central-1}}}}
examples: true
