apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: providers-helm
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  project: crossplane
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: providers/helm/provider
  destination:
    server: https://kubernetes.default.svc
    namespace: crossplane-system
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      limit: -1
      refresh: true
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
