apiVersion: tf.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  # Each becomes a file in the module's working folder.
  credentials:
    - filename: .git-credentials
      source: Secret
      secretRef:
        namespace: control-plane
        name: git-credentials
        key: .git-credentials
    - filename: aws-credentials
      source: Secret
      secretRef:
        namespace: control-plane
        name: aws-credentials
        key: credentials
    - filename: gcp-credentials
      source: Secret
      secretRef:
        namespace: control-plane
        name: gcp-credentials
        key: credentials
  # This joins every module, which must not declare the backend or these providers again.
  configuration: |
    terraform {
      backend "kubernetes" {
        secret_suffix = "crossplane"
        namespace = "control-plane"
        in_cluster_config = true
      }
    }

    provider "aws" {
      region = "eu-central-1"
      shared_credentials_files = ["aws-credentials"]
      # Without a profile, the pod's own identity would come before this file.
      profile = "default"
    }

    provider "azurerm" {
      features {}
      subscription_id = "11111111-1111-1111-1111-111111111111"
      tenant_id = "22222222-2222-2222-2222-222222222222"
      client_id = "33333333-3333-3333-3333-333333333333"
      use_oidc = true
      oidc_token_file_path = "/var/run/secrets/crossplane/azure/token"
    }

    provider "google" {
      project = "acme-dev"
      region = "europe-west1"
      credentials = "gcp-credentials"
    }
