# Argo CD manages its own install. Its CRDs are too large for a client-side apply.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: argocd
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  project: argocd
  source:
    repoURL: git@github.com:acme/platform.git
    targetRevision: "no"
    path: argocd/install
  destination:
    server: https://kubernetes.default.svc
    namespace: gitops
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
    retry:
      # This Argo CD retries the old commit, so endless retries would keep a fix out.
      limit: 15
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
