apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: infrastructure-012345678901
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The cloud resources of 012345678901
  sourceRepos:
    - git@github.com:acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "012345678901"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
    - group: "*.aws.upbound.io"
      kind: "*"
    - group: azure.upbound.io
      kind: ResourceGroup
    - group: "*.azure.upbound.io"
      kind: "*"
    - group: "*.gcp.upbound.io"
      kind: "*"
    - group: tf.upbound.io
      kind: Workspace
