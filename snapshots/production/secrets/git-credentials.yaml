apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: git-credentials
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: platform
  target:
    name: git-credentials
    # Without their credentials, cloud resources can be neither changed nor deleted.
    creationPolicy: Orphan
  data:
    - secretKey: .git-credentials
      remoteRef:
        key: platform-git-credentials
