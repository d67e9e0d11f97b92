apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-rbac-cm
data:
  scopes: "[groups]"
  policy.csv: |
    g, platform, role:admin
    g, auditors, role:readonly
