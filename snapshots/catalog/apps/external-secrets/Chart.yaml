apiVersion: v2
name: external-secrets
version: 0.1.0
dependencies:
  - name: external-secrets
    repository: https://charts.external-secrets.io
    version: 2.10.0
