apiVersion: gcp.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  projectID: acme-dev
  credentials:
    source: InjectedIdentity
