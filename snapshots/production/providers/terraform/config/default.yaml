apiVersion: tf.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  # Each becomes a file in the module's working folder.
  credentials:
    - filename: .git-credentials
      source: Secret
      secretRef:
        namespace: crossplane-system
        name: git-credentials
        key: .git-credentials
    - filename: azure-credentials
      source: Secret
      secretRef:
        namespace: crossplane-system
        name: azure-credentials
        key: credentials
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
    }

    locals {
      crossplane_azure = jsondecode(file("azure-credentials"))
    }
    provider "azurerm" {
      features {}
      subscription_id = local.crossplane_azure.subscriptionId
      tenant_id = local.crossplane_azure.tenantId
      client_id = local.crossplane_azure.clientId
      client_secret = local.crossplane_azure.clientSecret
    }

    provider "google" {
      project = "acme-dev"
      region = "europe-west1"
    }
