format: 1
name: "1.10"
repo: {url: "git@github.com:acme/platform.git", branch: "no"}
argocd: {namespace: gitops}
crossplane: {namespace: control-plane}
clouds: {aws: {}, azure: {auth: workload-identity, subscriptionId: 11111111-1111-1111-1111-111111111111, tenantId: 22222222-2222-2222-2222-222222222222, clientId: 33333333-3333-3333-3333-333333333333}, gcp: {project: acme-dev}, terraform: {}}
examples: true
apis: {object-store: {cloud: aws, group: platform.acme.example}}
environments: {"012345678901": {protect: true, developers: ["on"]}}
versions: {argocd: v2.12.3, crossplane: 1.20.11}
