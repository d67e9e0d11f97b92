apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: terraform.networks.platform.acme.example
spec:
  compositeTypeRef:
    apiVersion: platform.acme.example/v1alpha1
    kind: Network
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
          - name: workspace
            base:
              apiVersion: tf.m.upbound.io/v1beta1
              kind: Workspace
              spec:
                forProvider:
                  source: Remote
                  module: git::https://github.com/acme/modules.git//network?ref=v1.0.0
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: account
              - type: FromCompositeFieldPath
                fromFieldPath: spec.variables
                toFieldPath: spec.forProvider.varmap
              # The external name keys the state, so it has to differ between namespaces too.
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.uid
                toFieldPath: metadata.annotations[crossplane.io/external-name]
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.outputs
                toFieldPath: status.outputs
