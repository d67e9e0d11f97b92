apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-server
spec:
  template:
    metadata:
      annotations:
        # The server reads this parameter only as it starts. Repeating it here restarts it.
        server.insecure: "true"
