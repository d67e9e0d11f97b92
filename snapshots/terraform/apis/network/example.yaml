# Not synced from here. Copy it into an environment's folder under infrastructure/.
apiVersion: platform.acme.example/v1alpha1
kind: Network
metadata:
  name: example
  namespace: dev
spec:
  variables: {}
