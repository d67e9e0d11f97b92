apiVersion: gcp.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  projectID: acme-dev
  credentials:
    source: Secret
    secretRef:
      namespace: control-plane
      name: gcp-credentials
      key: credentials
