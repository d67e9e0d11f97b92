apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
metadata:
  name: 012345678901-example
  annotations:
    crossplane.io/external-name: 1-10-012345678901-example-fe6de3
spec:
  forProvider:
    region: eu-central-1
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
---
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  name: 012345678901-example
spec:
  forProvider:
    region: eu-central-1
    bucketRef:
      name: 012345678901-example
    blockPublicAcls: true
    blockPublicPolicy: true
    ignorePublicAcls: true
    restrictPublicBuckets: true
  providerConfigRef:
    name: default
  # Deleting this object leaves the cloud resource in place.
  deletionPolicy: Orphan
