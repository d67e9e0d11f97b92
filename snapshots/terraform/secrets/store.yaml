apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata:
  name: platform
spec:
  # Otherwise an ExternalSecret in any namespace could read the platform's credentials.
  conditions:
    - namespaces: [crossplane-system, argocd]
  provider:
    doppler:
      auth:
        secretRef:
          dopplerToken: {name: secret-store-credentials, namespace: external-secrets, key: token}
