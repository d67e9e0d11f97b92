# Laid over values.yaml in this environment.
greeting: Hello from dev
