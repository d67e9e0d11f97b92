# What the APIs' Compositions read about the environment of a resource's namespace.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: environment-dev
data:
  environment: dev
  # Where new resources go.
  regions:
    aws: eu-central-1
