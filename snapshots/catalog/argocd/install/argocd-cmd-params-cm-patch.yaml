apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cmd-params-cm
data:
  # Providers bring hundreds of CRDs, too many for the default of 50.
  controller.k8s.client.qps: "300"
  # A sync that hangs would otherwise keep out the commit that fixes it.
  controller.sync.timeout.seconds: "1800"
