apiVersion: network.azure.m.upbound.io/v1beta1
kind: VirtualNetwork
metadata:
  name: example
  namespace: dev
  annotations:
    crossplane.io/external-name: platform-dev-example
spec:
  forProvider:
    location: westeurope
    addressSpace: [10.0.0.0/16]
    resourceGroupNameRef:
      name: example
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
