apiVersion: tf.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  # Each becomes a file in the module's working folder.
  credentials:
    - filename: gcp-credentials
      source: Secret
      secretRef:
        namespace: crossplane-system
        name: gcp-credentials
        key: credentials
  # This joins every module, which must not declare the backend or these providers again.
  configuration: |
    terraform {
      backend "gcs" {
        bucket = "acme-state"
        credentials = "gcp-credentials"
      }
    }

    provider "aws" {
      region = "eu-central-1"
    }

    provider "azurerm" {
      features {}
      subscription_id = "11111111-1111-1111-1111-111111111111"
      tenant_id = "22222222-2222-2222-2222-222222222222"
      client_id = "33333333-3333-3333-3333-333333333333"
      use_msi = true
    }

    provider "google" {
      project = "acme-dev"
      region = "europe-west1"
      credentials = "gcp-credentials"
    }
