# The chart is a dependency, so its values go under its name.
traefik:
  ingressClass:
    name: traefik
    isDefaultClass: false
  deployment:
    replicas: 2
