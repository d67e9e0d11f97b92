apiVersion: network.azure.upbound.io/v1beta2
kind: VirtualNetwork
metadata:
  name: 012345678901-example
  annotations:
    crossplane.io/external-name: 1-10-012345678901-example
spec:
  forProvider:
    location: westeurope
    addressSpace: [10.0.0.0/16]
    resourceGroupNameRef:
      name: 012345678901-example
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
