apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-azure-storage
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-storage:v2.7.0
