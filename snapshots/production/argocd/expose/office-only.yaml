apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: office-only
  namespace: argocd
spec:
  ipAllowList:
    sourceRange: [192.0.2.0/24]
