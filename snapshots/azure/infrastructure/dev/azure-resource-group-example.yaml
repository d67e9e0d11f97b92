apiVersion: azure.m.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: example
  namespace: dev
  annotations:
    crossplane.io/external-name: platform-dev-example
spec:
  forProvider:
    location: westeurope
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
