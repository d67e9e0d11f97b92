apiVersion: v2
name: podinfo
version: 0.1.0
dependencies:
  - name: podinfo
    repository: https://stefanprodan.github.io/podinfo
    version: 6.9.0
