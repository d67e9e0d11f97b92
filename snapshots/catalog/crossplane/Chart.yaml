apiVersion: v2
name: crossplane
version: 0.1.0
dependencies:
  - name: crossplane
    repository: https://charts.crossplane.io/stable
    version: 2.4.3
