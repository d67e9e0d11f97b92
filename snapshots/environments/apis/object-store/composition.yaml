apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.objectstores.platform.acme.example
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
          - name: bucket
            base:
              apiVersion: s3.aws.m.upbound.io/v1beta1
              kind: Bucket
              spec:
                forProvider:
                  region: eu-central-1
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: account
              - type: FromCompositeFieldPath
                fromFieldPath: spec.region
                toFieldPath: spec.forProvider.region
              - type: ToCompositeFieldPath
                fromFieldPath: metadata.annotations[crossplane.io/external-name]
                toFieldPath: status.bucket
          - name: public-access-block
            base:
              apiVersion: s3.aws.m.upbound.io/v1beta1
              kind: BucketPublicAccessBlock
              spec:
                forProvider:
                  bucketSelector:
                    matchControllerRef: true
                  blockPublicAcls: true
                  blockPublicPolicy: true
                  ignorePublicAcls: true
                  restrictPublicBuckets: true
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: account
              - type: FromCompositeFieldPath
                fromFieldPath: spec.region
                toFieldPath: spec.forProvider.region
