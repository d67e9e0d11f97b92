# The APIs pick a config by namespace. This environment uses the default account.
apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: dev
spec:
  credentials:
    source: IRSA
