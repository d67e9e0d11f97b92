# The cloud trusts this account by name. A provider's own changes its name with every version.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-gcp
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
    iam.gke.io/gcp-service-account: crossplane@acme-dev.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          # A pod gets its identity as it starts. Repeating that here restarts it when it changes.
          annotations:
            iam.gke.io/gcp-service-account: crossplane@acme-dev.iam.gserviceaccount.com
        spec:
          serviceAccountName: provider-gcp
          containers:
            - name: package-runtime
