apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-store
  namespace: external-secrets
  annotations:
    iam.gke.io/gcp-service-account: secrets@acme-dev.iam.gserviceaccount.com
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
    gcpsm:
      projectID: acme-dev
      auth:
        workloadIdentity:
          serviceAccountRef: {name: secret-store, namespace: external-secrets}
