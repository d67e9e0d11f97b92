apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: argocd-expose
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  project: argocd
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: argocd/expose
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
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
