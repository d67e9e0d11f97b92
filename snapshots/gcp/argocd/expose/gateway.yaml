# The Gateway's listener has to admit this namespace. The argocd CLI needs --grpc-web.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: argocd-server
  namespace: argocd
spec:
  # The API server's defaults are spelt out, or Argo CD would see a difference.
  parentRefs:
    - group: gateway.networking.k8s.io
      kind: Gateway
      name: public
      namespace: gateways
      # Only the HTTPS listener, or the login page would be served over plain HTTP too.
      port: 443
  hostnames: [argocd.acme.example]
  rules:
    - matches:
        - path:
            type: PathPrefix
            value: /
      backendRefs:
        - group: ""
          kind: Service
          name: argocd-server
          port: 80
          weight: 1
