apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: argocd-application-controller
spec:
  template:
    spec:
      containers:
        - name: argocd-application-controller
          env:
            # Providers bring hundreds of CRDs, too many for the default of 50.
            - name: ARGOCD_K8S_CLIENT_QPS
              value: "300"
              # Argo CD 3.4 and later read it from a ConfigMap, and Kubernetes refuses both at once.
              valueFrom: null
