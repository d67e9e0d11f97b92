apiVersion: storage.gcp.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: example
  namespace: dev
  annotations:
    crossplane.io/external-name: platform-dev-example-17dd23
spec:
  forProvider:
    location: EUROPE-WEST1
    uniformBucketLevelAccess: true
    publicAccessPrevention: enforced
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
