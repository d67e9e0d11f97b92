apiVersion: v2
name: podinfo
version: 0.1.0
dependencies:
  - name: podinfo
    repository: oci://ghcr.io/stefanprodan/charts
    version: 6.9.0
