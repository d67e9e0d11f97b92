apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata:
  name: argocd-server
  namespace: argocd
  annotations:
    kubernetes.io/ingress.class: traefik
spec:
  entryPoints: [websecure]
  routes:
    - kind: Rule
      match: "Host(`argocd.acme.example`)"
      priority: 10
      middlewares:
        - name: office-only
      services:
        - name: argocd-server
          port: 80
    # The argocd CLI speaks gRPC.
    - kind: Rule
      match: "Host(`argocd.acme.example`) && Header(`Content-Type`, `application/grpc`)"
      priority: 11
      middlewares:
        - name: office-only
      services:
        - name: argocd-server
          port: 80
          scheme: h2c
  tls:
    secretName: argocd-server-tls
