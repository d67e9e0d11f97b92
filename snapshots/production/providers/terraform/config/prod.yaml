apiVersion: tf.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: prod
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

    provider "aws" {
      region = "eu-central-1"
      assume_role_with_web_identity {
        role_arn = "arn:aws:iam::210987654321:role/crossplane"
        web_identity_token_file = "/var/run/secrets/eks.amazonaws.com/serviceaccount/token"
      }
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
      project = "acme-prod"
      region = "europe-west1"
      impersonate_service_account = "crossplane@acme-prod.iam.gserviceaccount.com"
    }
