# The projects that have a file in tables/. The commonest come first, since a search opens them in order.
#
#   packages:      the Crossplane packages that pin it. A `*` at the end stands for anything
#   charts:        the Helm charts and the repositories of manifests that pin it, if they are numbered like its releases
#   sharesGroups:  other projects define kinds in its API groups

- {name: kubernetes, title: Kubernetes}
- {name: argocd, title: Argo CD, sharesGroups: true}
- {name: crossplane, title: Crossplane, charts: [crossplane, universal-crossplane]}
- {name: external-secrets, title: External Secrets, charts: [external-secrets]}
- {name: cert-manager, title: cert-manager, charts: [cert-manager]}
- {name: gateway-api, title: the Gateway API, charts: [gateway-api]}
- {name: traefik, title: Traefik's chart, charts: [traefik]}
- {name: function-patch-and-transform, packages: [function-patch-and-transform]}
- {name: function-go-templating, packages: [function-go-templating]}
- {name: function-environment-configs, packages: [function-environment-configs]}
- {name: function-auto-ready, packages: [function-auto-ready]}
- {name: provider-kubernetes, packages: [provider-kubernetes]}
- {name: provider-helm, packages: [provider-helm]}
- {name: provider-terraform, packages: [provider-terraform]}
- {name: provider-aws, packages: [provider-aws*, provider-family-aws]}
- {name: provider-azure, packages: [provider-azure, provider-azure-*, provider-family-azure]}
- {name: provider-gcp, packages: [provider-gcp*, provider-family-gcp]}
- {name: provider-aws-community, title: the community's provider-aws, packages: [provider-aws]}
