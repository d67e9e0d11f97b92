apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: crossplane
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: "Crossplane, its packages, their configs and the APIs"
  sourceRepos:
    - https://github.com/acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: crossplane-system
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
    - group: rbac.authorization.k8s.io
      kind: ClusterRoleBinding
    - group: apiextensions.crossplane.io
      kind: "*"
    - group: pkg.crossplane.io
      kind: "*"
    - group: kubernetes.m.crossplane.io
      kind: ClusterProviderConfig
    - group: helm.m.crossplane.io
      kind: ClusterProviderConfig
