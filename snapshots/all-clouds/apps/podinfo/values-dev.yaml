# Laid over values.yaml in this environment.
podinfo: {}
