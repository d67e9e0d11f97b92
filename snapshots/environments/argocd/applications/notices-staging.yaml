apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: notices-staging
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: apps-staging
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: apps/notices
    directory:
      recurse: true
  destination:
    server: https://kubernetes.default.svc
    namespace: notices-staging
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
    retry:
      limit: -1
      refresh: true
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
