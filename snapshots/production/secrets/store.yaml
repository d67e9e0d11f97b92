apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-store
  namespace: external-secrets
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/secrets
---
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
        jwt:
          serviceAccountRef: {name: secret-store, namespace: external-secrets}
