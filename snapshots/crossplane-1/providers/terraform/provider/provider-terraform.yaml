apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-terraform
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-terraform:v0.21.0
  runtimeConfigRef:
    name: provider-terraform
