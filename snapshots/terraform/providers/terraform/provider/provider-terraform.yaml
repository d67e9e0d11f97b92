apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-terraform
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-terraform:v1.1.1
