# The external name keys the state: two Workspaces with one name would share it.
apiVersion: tf.m.upbound.io/v1beta1
kind: Workspace
metadata:
  name: example
  namespace: dev
  annotations:
    crossplane.io/external-name: dev-example-inline
spec:
  forProvider:
    source: Inline
    module: |
      variable "environment" {
        type = string
      }

      output "greeting" {
        value = "Hello from ${var.environment}"
      }
    vars:
      - key: environment
        value: dev
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
