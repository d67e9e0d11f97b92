# The chart is a dependency, so its values go under its name.
external-secrets:
  installCRDs: true
  replicaCount: 2
  leaderElect: true
