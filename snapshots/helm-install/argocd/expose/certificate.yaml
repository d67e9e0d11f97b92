apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: argocd
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: argocd-server
  namespace: argocd
spec:
  secretName: argocd-server-tls
  dnsNames: [argocd.acme.example]
  issuerRef:
    kind: Issuer
    name: self-signed
