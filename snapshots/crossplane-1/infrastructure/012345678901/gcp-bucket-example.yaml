apiVersion: storage.gcp.upbound.io/v1beta2
kind: Bucket
metadata:
  name: 012345678901-example
  annotations:
    crossplane.io/external-name: 1-10-012345678901-example-fe6de3
spec:
  forProvider:
    location: EUROPE-WEST1
    uniformBucketLevelAccess: true
    publicAccessPrevention: enforced
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
