apiVersion: v2
name: traefik
version: 0.1.0
dependencies:
  - name: traefik
    repository: https://traefik.github.io/charts
    version: 41.6.0
