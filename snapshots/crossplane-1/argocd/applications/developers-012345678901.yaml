# A wave before the environment's resources, or both would create the namespace at once, and one fail.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: developers-012345678901
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: infrastructure-012345678901
  source:
    repoURL: git@github.com:acme/platform.git
    targetRevision: "no"
    path: environments/012345678901
  destination:
    server: https://kubernetes.default.svc
    namespace: "012345678901"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
    retry:
      # This Argo CD retries the old commit, so endless retries would keep a fix out.
      limit: 15
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
