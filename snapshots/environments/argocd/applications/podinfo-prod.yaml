apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: podinfo-prod
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: apps-prod
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: apps/podinfo/prod
    helm:
      releaseName: podinfo
      valueFiles:
        - ../values.yaml
        - ../values-prod.yaml
  destination:
    name: prod-eu
    namespace: podinfo-prod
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
