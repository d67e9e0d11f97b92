format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
clouds: {gcp: {project: acme-dev}}
examples: true
apis: {object-store: {cloud: gcp, group: platform.acme.example}}
argocd: {expose: {kind: gateway, host: argocd.acme.example, gateway: {name: public, namespace: gateways}}}
secrets: {store: gcp-secret-manager, auth: workload-identity, serviceAccount: secrets@acme-dev.iam.gserviceaccount.com}
