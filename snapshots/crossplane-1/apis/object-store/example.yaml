# Not synced from here. Copy it into an environment's folder under infrastructure/.
apiVersion: platform.acme.example/v1alpha1
kind: ObjectStore
metadata:
  name: example
  namespace: "012345678901"
spec: {}
