apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: apps-prod
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The apps of prod
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - name: prod-eu
      namespace: "*-prod"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
      name: "*-prod"
  # Removing an app deletes what it manages, so cloud resources belong under infrastructure/.
  namespaceResourceBlacklist:
    - group: "*.upbound.io"
      kind: "*"
    - group: platform.acme.example
      kind: "*"
