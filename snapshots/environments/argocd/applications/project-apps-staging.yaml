apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: apps-staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The apps of staging
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "*-staging"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
      name: "*-staging"
  # Removing an app deletes what it manages, so cloud resources belong under infrastructure/.
  namespaceResourceBlacklist:
    - group: "*.upbound.io"
      kind: "*"
    - group: platform.acme.example
      kind: "*"
