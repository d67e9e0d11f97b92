# Developers may use the platform's APIs in this namespace, and nothing else.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: developers
  namespace: dev
rules:
  - apiGroups: [platform.acme.example]
    resources: [objectstores]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: developers
  namespace: dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: developers
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-payments
