apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: platform
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
spec:
  description: "Apps that run once, on the management cluster"
  sourceRepos:
    - ssh://git@git.acme.example:2222/infra/platform.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "*"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
    - group: rbac.authorization.k8s.io
      kind: ClusterRoleBinding
    - group: admissionregistration.k8s.io
      kind: "*"
    - group: apiregistration.k8s.io
      kind: APIService
    - group: gateway.networking.k8s.io
      kind: GatewayClass
    - group: networking.k8s.io
      kind: IngressClass
    - group: scheduling.k8s.io
      kind: PriorityClass
    - group: storage.k8s.io
      kind: "*"
  # Removing an app deletes what it manages, so cloud resources belong under infrastructure/.
  namespaceResourceBlacklist:
    - group: "*.upbound.io"
      kind: "*"
