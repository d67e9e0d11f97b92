apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-helm
  annotations:
    # Deleting a Provider marks every resource of its kinds for deletion, so only a person does it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.4.0
  runtimeConfigRef:
    name: provider-helm
