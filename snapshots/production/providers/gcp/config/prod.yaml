apiVersion: gcp.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: prod
spec:
  projectID: acme-prod
  credentials:
    source: ImpersonateServiceAccount
    impersonateServiceAccount:
      name: crossplane@acme-prod.iam.gserviceaccount.com
