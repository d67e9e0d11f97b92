apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-rbac-cm
data:
  scopes: "[groups]"
  policy.csv: |
    g, 55555555-5555-5555-5555-555555555555, role:admin
    g, 66666666-6666-6666-6666-666666666666, role:readonly
