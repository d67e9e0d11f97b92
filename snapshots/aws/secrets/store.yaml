apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata:
  name: platform
spec:
  # Otherwise an ExternalSecret in any namespace could read the platform's credentials.
  conditions:
    - namespaces: [crossplane-system, argocd]
  provider:
    aws:
      service: SecretsManager
      region: eu-central-1
      auth:
        secretRef:
          accessKeyIDSecretRef: {name: secret-store-credentials, namespace: external-secrets, key: AWS_ACCESS_KEY_ID}
          secretAccessKeySecretRef: {name: secret-store-credentials, namespace: external-secrets, key: AWS_SECRET_ACCESS_KEY}
