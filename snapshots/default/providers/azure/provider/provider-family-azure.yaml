# The family comes first, under the name that Crossplane would give it. Otherwise its members
# install a second copy, at the newest version.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-azure
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    # Deleting a Provider marks every resource of its kinds for deletion, so only a person does it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-azure:v2.7.0
