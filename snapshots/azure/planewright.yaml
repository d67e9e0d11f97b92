format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
  auth: github-app
  appId: 1234
  installationId: 5678
clouds: {azure: {services: [network, storage], auth: managed-identity, subscriptionId: 11111111-1111-1111-1111-111111111111, tenantId: 22222222-2222-2222-2222-222222222222}}
examples: true
apis: {object-store: {cloud: azure, group: platform.acme.example}}
argocd: {expose: {kind: ingress, host: argocd.acme.example, ingressClass: nginx, tls: {secretName: wildcard}}}
secrets: {store: azure-key-vault, auth: workload-identity, url: "https://acme.vault.azure.net", tenantId: 22222222-2222-2222-2222-222222222222, clientId: 33333333-3333-3333-3333-333333333333}
