apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gitops
resources:
  - github.com/argoproj/argo-cd//manifests/cluster-install?ref=v2.12.3&timeout=90s
  - argocd-namespace.yaml
  - crossplane-rbac.yaml
patches:
  - path: argocd-cm-patch.yaml
  - path: argocd-controller-patch.yaml
  # `namespace` above does not reach the subjects of these bindings.
  - target:
      kind: ClusterRoleBinding
      labelSelector: app.kubernetes.io/part-of=argocd
    patch: |
      - op: replace
        path: /subjects/0/namespace
        value: gitops
