# The APIs pick a config by namespace. This environment uses the default account.
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: "012345678901"
spec:
  credentials:
    source: Secret
    secretRef:
      namespace: control-plane
      name: aws-credentials
      key: credentials
