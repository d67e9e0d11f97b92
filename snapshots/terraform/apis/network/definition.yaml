apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: networks.platform.acme.example
  annotations:
    # Deleting a definition deletes every resource of its kind, so only a person does it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  scope: Namespaced
  group: platform.acme.example
  names:
    kind: Network
    plural: networks
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                variables:
                  description: The Terraform module's input variables.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                outputs:
                  description: The module's outputs that are not sensitive.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
