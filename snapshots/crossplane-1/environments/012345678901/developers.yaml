# Developers may use the platform's APIs in this namespace, and change nothing else.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: developers
  namespace: "012345678901"
rules:
  - apiGroups: [platform.acme.example]
    resources: [objectstores]
    verbs: [get, list, watch, create, update, patch]
  # What happens to their resources, what those compose, and their connection Secrets.
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: developers
  namespace: "012345678901"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: developers
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: "on"
