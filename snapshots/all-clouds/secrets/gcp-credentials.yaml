apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: gcp-credentials
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: platform
  target:
    name: gcp-credentials
    # Without their credentials, cloud resources can be neither changed nor deleted.
    creationPolicy: Orphan
  data:
    - secretKey: credentials
      remoteRef:
        key: platform-gcp-credentials
