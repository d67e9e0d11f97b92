# Protected: a resource stays when its manifest or this Application is removed.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: infrastructure-prod
  namespace: argocd
spec:
  project: infrastructure-prod
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: infrastructure/prod
    directory:
      recurse: true
  destination:
    server: https://kubernetes.default.svc
    namespace: prod
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
      - SkipDryRunOnMissingResource=true
    retry:
      limit: -1
      refresh: true
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
