apiVersion: azure.upbound.io/v1beta1
kind: ResourceGroup
metadata:
  name: 012345678901-example
  annotations:
    crossplane.io/external-name: 1-10-012345678901-example
spec:
  forProvider:
    location: westeurope
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
