apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: apps-dev
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The apps of dev
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "*-dev"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
      name: "*-dev"
  # Removing an app deletes what it manages, so cloud resources belong under infrastructure/.
  namespaceResourceBlacklist:
    - group: "*.upbound.io"
      kind: "*"
    - group: platform.acme.example
      kind: "*"
