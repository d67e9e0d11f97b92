# The cloud trusts this account by name. A provider's own changes its name with every version.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-terraform
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-terraform
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          serviceAccountName: provider-terraform
          containers:
            - name: package-runtime
