apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: crossplane
  namespace: gitops
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: "Crossplane, its packages, their configs and the APIs"
  sourceRepos:
    - git@github.com:acme/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: control-plane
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
    - group: aws.upbound.io
      kind: ProviderConfig
    - group: azure.upbound.io
      kind: ProviderConfig
    - group: gcp.upbound.io
      kind: ProviderConfig
    - group: tf.upbound.io
      kind: ProviderConfig
