apiVersion: azure.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: UserAssignedManagedIdentity
  subscriptionID: "11111111-1111-1111-1111-111111111111"
  tenantID: "22222222-2222-2222-2222-222222222222"
  clientID: "33333333-3333-3333-3333-333333333333"
