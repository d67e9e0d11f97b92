# The external name keys the state: two Workspaces with one name would share it.
apiVersion: tf.upbound.io/v1beta1
kind: Workspace
metadata:
  name: 012345678901-example
  annotations:
    crossplane.io/external-name: 012345678901-example-inline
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
        value: "012345678901"
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
