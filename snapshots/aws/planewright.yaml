format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
  auth: token
clouds: {aws: {services: [s3, ec2], auth: web-identity, roleArn: "arn:aws:iam::123456789012:role/crossplane", assumeRoles: [{roleArn: "arn:aws:iam::210987654321:role/deployer", externalId: "012345"}]}}
examples: true
argocd: {expose: {kind: load-balancer}}
secrets: {store: aws-secrets-manager}
ci: {kind: gitlab, source: "https://git.acme.example/tools/planewright.git", tag: v0.1.0}
