apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: objectstores.platform.acme.example
  annotations:
    # Deleting a definition deletes every resource of its kind, so only a person does it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  scope: Namespaced
  group: platform.acme.example
  names:
    kind: ObjectStore
    plural: objectstores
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
                region:
                  description: Where the data is kept. Without it, in the environment's region.
                  type: string
            status:
              type: object
              properties:
                bucket:
                  description: Its name in the cloud.
                  type: string
