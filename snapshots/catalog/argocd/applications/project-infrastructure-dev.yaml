apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: infrastructure-dev
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: The cloud resources of dev
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: dev
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
