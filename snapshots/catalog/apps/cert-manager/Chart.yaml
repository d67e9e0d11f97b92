apiVersion: v2
name: cert-manager
version: 0.1.0
dependencies:
  - name: cert-manager
    repository: https://charts.jetstack.io
    version: v1.21.3
