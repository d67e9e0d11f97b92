# The cloud trusts this account by name. A provider's own changes its name with every version.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-aws
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          serviceAccountName: provider-aws
          containers:
            - name: package-runtime
              volumeMounts:
                - name: aws-token
                  mountPath: /var/run/secrets/crossplane/aws
                  readOnly: true
          volumes:
            - name: aws-token
              projected:
                sources:
                  - serviceAccountToken:
                      audience: sts.amazonaws.com
                      path: token
