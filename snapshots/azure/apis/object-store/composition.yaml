apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure.objectstores.platform.acme.example
spec:
  compositeTypeRef:
    apiVersion: platform.acme.example/v1alpha1
    kind: ObjectStore
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          # Every environment has a config named after it, which says whose account is used.
          - name: account
            patches:
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.namespace
                toFieldPath: spec.providerConfigRef.name
                policy:
                  fromFieldPath: Required
        resources:
          - name: resource-group
            base:
              apiVersion: azure.m.upbound.io/v1beta1
              kind: ResourceGroup
              spec:
                forProvider:
                  location: westeurope
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: account
              - type: FromCompositeFieldPath
                fromFieldPath: spec.region
                toFieldPath: spec.forProvider.location
          - name: storage-account
            base:
              apiVersion: storage.azure.m.upbound.io/v1beta1
              kind: Account
              spec:
                forProvider:
                  accountTier: Standard
                  accountReplicationType: LRS
                  allowNestedItemsToBePublic: false
                  resourceGroupNameSelector:
                    matchControllerRef: true
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: account
              - type: FromCompositeFieldPath
                fromFieldPath: spec.region
                toFieldPath: spec.forProvider.location
              # An account's name is unique in all of Azure, with at most 24 letters and digits.
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.uid
                toFieldPath: metadata.annotations[crossplane.io/external-name]
                transforms:
                  - type: string
                    string:
                      type: Convert
                      convert: ToSha256
                  - type: string
                    string:
                      type: Format
                      fmt: st%.22s
              - type: ToCompositeFieldPath
                fromFieldPath: metadata.annotations[crossplane.io/external-name]
                toFieldPath: status.bucket
