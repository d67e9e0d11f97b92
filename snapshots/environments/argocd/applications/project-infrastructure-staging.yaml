apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: infrastructure-staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The cloud resources of staging
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: staging
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
