# What the APIs' Compositions read about the environment of a resource's namespace.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: environment-prod
data:
  environment: prod
  # A cloud resource stays when its object is deleted.
  protect: true
  # Where new resources go.
  regions:
    aws: eu-west-1
