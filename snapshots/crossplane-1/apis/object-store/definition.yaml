apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xobjectstores.platform.acme.example
spec:
  group: platform.acme.example
  names:
    kind: XObjectStore
    plural: xobjectstores
  claimNames:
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
                  description: Where the data is kept.
                  type: string
                  default: eu-central-1
            status:
              type: object
              properties:
                bucket:
                  description: Its name in the cloud.
                  type: string
