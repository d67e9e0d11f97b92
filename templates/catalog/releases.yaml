# The versions of what is not a component, by pin. Each list has the newest patch of every series
# that `upgrade` may stop at, oldest first, and `init` takes the last.

# List a new series only once the conformance suite's lab can serve it.
# renovate: datasource=github-releases depName=argoproj/argo-cd
argocd: [v2.12.13, v2.13.9, v2.14.21, v3.0.23, v3.1.16, v3.2.12, v3.3.19, v3.4.19, v3.5.13]
# Every known chart of Argo CD 3.4 and 3.5 installs a patch with published security holes.
# renovate: datasource=helm depName=argo-cd registryUrl=https://argoproj.github.io/argo-helm
argocd-chart: [7.6.12, 7.7.23, 7.9.1, 8.2.7, 9.0.6, 9.3.7, 9.5.11, 10.20.0]
# Keep the older minor versions: Crossplane has to be upgraded through each of them.
# renovate: datasource=helm depName=crossplane registryUrl=https://charts.crossplane.io/stable
crossplane: [1.16.5, 1.17.6, 1.18.5, 1.19.3, 1.20.11, 2.0.8, 2.1.8, 2.2.4, 2.3.4, 2.4.3]

# A provider's first entry is the one for Crossplane 1.
# renovate: datasource=github-releases depName=crossplane-contrib/provider-upjet-aws
provider-aws: [v1.23.0, v2.7.0]
# renovate: datasource=github-releases depName=crossplane-contrib/provider-upjet-azure
provider-azure: [v1.13.0, v2.7.0]
# renovate: datasource=github-releases depName=crossplane-contrib/provider-upjet-gcp
provider-gcp: [v1.14.0, v2.6.0, v3.0.0]
# renovate: datasource=github-releases depName=crossplane-contrib/provider-terraform
provider-terraform: [v0.21.0, v1.2.0]

# renovate: datasource=github-releases depName=crossplane-contrib/function-auto-ready
function-auto-ready: [v0.7.0]
# renovate: datasource=github-releases depName=crossplane-contrib/function-go-templating
function-go-templating: [v0.13.3]
# renovate: datasource=github-releases depName=crossplane-contrib/function-patch-and-transform
function-patch-and-transform: [v0.11.3]
