apiVersion: v1
kind: Namespace
metadata:
  name: argocd
  annotations:
    # Every Application lives here.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
