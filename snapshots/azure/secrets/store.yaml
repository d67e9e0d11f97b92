apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-store
  namespace: external-secrets
  annotations:
    azure.workload.identity/client-id: "33333333-3333-3333-3333-333333333333"
    azure.workload.identity/tenant-id: "22222222-2222-2222-2222-222222222222"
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
    azurekv:
      vaultUrl: https://acme.vault.azure.net
      authType: WorkloadIdentity
      serviceAccountRef: {name: secret-store, namespace: external-secrets}
