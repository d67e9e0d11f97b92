# Protected: a resource stays when its manifest or this Application is removed.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: infrastructure-012345678901
  namespace: gitops
spec:
  project: infrastructure-012345678901
  source:
    repoURL: git@github.com:acme/platform.git
    targetRevision: "no"
    path: infrastructure/012345678901
    directory:
      recurse: true
  destination:
    server: https://kubernetes.default.svc
    namespace: "012345678901"
  syncPolicy:
    automated:
      prune: false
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
