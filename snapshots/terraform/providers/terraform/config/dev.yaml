# The APIs pick a config by namespace. This environment uses the default account.
apiVersion: tf.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: dev
spec:
  # Each becomes a file in the module's working folder.
  credentials:
    - filename: .git-credentials
      source: Secret
      secretRef:
        namespace: crossplane-system
        name: git-credentials
        key: .git-credentials
  # This joins every module, which must not declare the backend or these providers again.
  configuration: |
    terraform {
      backend "kubernetes" {
        secret_suffix = "crossplane"
        namespace = "crossplane-system"
        in_cluster_config = true
      }
    }
