apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: provider-configs-kubernetes
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: crossplane
  source:
    repoURL: https://github.com/acme/platform.git
    targetRevision: main
    path: providers/kubernetes/config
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
