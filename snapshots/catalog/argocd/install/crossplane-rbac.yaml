# Keeps Crossplane manageable if the controller's stock role is ever narrowed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: argocd-crossplane
rules:
  - apiGroups:
      - apiextensions.crossplane.io
      - pkg.crossplane.io
    resources: ["*"]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: argocd-crossplane
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: argocd-crossplane
subjects:
  - kind: ServiceAccount
    name: argocd-application-controller
    namespace: argocd
