# The chart is a dependency, so its values go under its name.
cert-manager:
  crds:
    enabled: true
