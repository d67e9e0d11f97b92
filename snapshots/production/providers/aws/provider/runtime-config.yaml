# The cloud trusts this account by name. A provider's own changes its name with every version.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-aws
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
    eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws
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
            eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/crossplane
        spec:
          serviceAccountName: provider-aws
          containers:
            - name: package-runtime
