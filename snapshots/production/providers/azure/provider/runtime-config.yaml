# The cloud trusts this account by name. A provider's own changes its name with every version.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-azure
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
    azure.workload.identity/client-id: "33333333-3333-3333-3333-333333333333"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
          # A pod gets its identity as it starts. Repeating that here restarts it when it changes.
          annotations:
            azure.workload.identity/client-id: "33333333-3333-3333-3333-333333333333"
        spec:
          serviceAccountName: provider-azure
          containers:
            - name: package-runtime
