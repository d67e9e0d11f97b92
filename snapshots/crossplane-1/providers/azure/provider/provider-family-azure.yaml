# The family comes first, under the name that Crossplane would give it. Otherwise its members
# install a second copy, at the newest version.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-azure
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-azure:v1.13.0
  runtimeConfigRef:
    name: provider-azure
