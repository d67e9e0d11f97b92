apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: WebIdentity
    webIdentity:
      roleARN: arn:aws:iam::123456789012:role/crossplane
      tokenConfig:
        source: Filesystem
        fs:
          path: /var/run/secrets/crossplane/aws/token
  assumeRoleChain:
    - roleARN: arn:aws:iam::210987654321:role/deployer
      externalID: "012345"
