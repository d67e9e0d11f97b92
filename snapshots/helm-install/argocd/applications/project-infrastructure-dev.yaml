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
    - ssh://git@git.acme.example:2222/infra/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: dev
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
