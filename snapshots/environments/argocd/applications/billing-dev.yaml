apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: billing-dev
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: apps-dev
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: apps/billing
    helm:
      releaseName: billing
      valueFiles:
        - values-dev.yaml
  destination:
    server: https://kubernetes.default.svc
    namespace: billing-dev
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
    retry:
      limit: -1
      refresh: true
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
