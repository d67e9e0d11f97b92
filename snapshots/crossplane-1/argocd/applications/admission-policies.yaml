apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: admission-policies
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: admission-policies
  source:
    repoURL: git@github.com:acme/platform.git
    targetRevision: "no"
    path: admission-policies
  destination:
    server: https://kubernetes.default.svc
    namespace: gitops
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
