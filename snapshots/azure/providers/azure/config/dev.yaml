# The APIs pick a config by namespace. This environment uses the default account.
apiVersion: azure.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: dev
spec:
  credentials:
    source: SystemAssignedManagedIdentity
  subscriptionID: "11111111-1111-1111-1111-111111111111"
  tenantID: "22222222-2222-2222-2222-222222222222"
