apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: example
  namespace: dev
  annotations:
    crossplane.io/external-name: platform-dev-example-17dd23
spec:
  forProvider:
    region: eu-central-1
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  name: example
  namespace: dev
spec:
  forProvider:
    region: eu-central-1
    bucketRef:
      name: example
    blockPublicAcls: true
    blockPublicPolicy: true
    ignorePublicAcls: true
    restrictPublicBuckets: true
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
