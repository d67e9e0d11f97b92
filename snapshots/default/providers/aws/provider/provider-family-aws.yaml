# The family comes first, under the name that Crossplane would give it. Otherwise its members
# install a second copy, at the newest version.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-aws
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-aws:v2.6.0
