# Registers the chart repository. It has no credentials.
apiVersion: v1
kind: Secret
metadata:
  name: crossplane-helm-secret
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: repository
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
stringData:
  name: crossplane
  type: helm
  url: https://charts.crossplane.io/stable
