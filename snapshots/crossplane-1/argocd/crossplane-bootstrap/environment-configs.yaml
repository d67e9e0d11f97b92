apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: environment-configs
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: crossplane
  source:
    repoURL: git@github.com:acme/platform.git
    targetRevision: "no"
    path: environment-configs
  destination:
    server: https://kubernetes.default.svc
    namespace: control-plane
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      # This Argo CD retries the old commit, so endless retries would keep a fix out.
      limit: 15
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
