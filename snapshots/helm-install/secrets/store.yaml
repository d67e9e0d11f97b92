apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-store
  namespace: external-secrets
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
    vault:
      server: https://vault.acme.example
      path: secret
      version: v2
      auth:
        kubernetes:
          mountPath: kubernetes
          role: external-secrets
          serviceAccountRef: {name: secret-store, namespace: external-secrets}
