apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: prod
spec:
  credentials:
    source: WebIdentity
    webIdentity:
      roleARN: arn:aws:iam::210987654321:role/crossplane
