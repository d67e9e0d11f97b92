description: An ingress controller, with the ingress class `traefik`
chart:
  repo: https://traefik.github.io/charts
  name: traefik
# renovate: datasource=helm depName=traefik registryUrl=https://traefik.github.io/charts
releases: [41.6.0]
provides: [traefik.io]
parameters:
  replicas:
    description: How many pods of Traefik to run. Without it, the chart's default
    type: integer
    min: 1
  defaultClass:
    description: Whether it also serves an Ingress that names no class
    type: boolean
    default: true
