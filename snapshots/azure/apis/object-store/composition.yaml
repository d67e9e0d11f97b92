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
    # Works out what follows from the resource's environment, for the next step to patch in.
    - step: settings
      functionRef:
        name: crossplane-contrib-function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}
            {{- $namespace := $xr.metadata.namespace }}
            {{- $name := $xr.metadata.name }}
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ExtraResources
            requirements:
              environment:
                apiVersion: apiextensions.crossplane.io/v1beta1
                kind: EnvironmentConfig
                matchName: environment-{{ $namespace }}
            {{- /* Crossplane fetches that, and then runs this step again. */}}
            {{- if or .requiredResources .extraResources }}
            {{- $found := getExtraResources . "environment" }}
            {{- if not $found }}{{ fail (printf "the namespace %s is no environment" $namespace) }}{{ end }}
            {{- $environment := (first $found).resource.data }}
            {{- /* A rebuilt cluster comes to the same names, and so finds what this one made. */}}
            {{- $digest := printf "ae3b5e/%s/%s" $namespace $name | sha256sum }}
            {{- $words := printf "platform-%s-%s" $namespace $name | replace "." "-" }}
            {{- $cloudName := printf "%.54s-%.8s" $words $digest }}
            {{- /* What exists keeps its name and its place. */}}
            {{- $composed := .observed.resources | default dict }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: Context
            data:
              apiextensions.crossplane.io/environment:
                managementPolicies: {{ if $environment.protect }}[Observe, Create, Update, LateInitialize]{{ else }}["*"]{{ end }}
                region: {{ dig "spec" "region" "" $xr | default (dig "resource-group" "resource" "spec" "forProvider" "location" $environment.regions.azure $composed) | quote }}
                names:
                  resource-group: {{ dig "resource-group" "resource" "metadata" "annotations" "crossplane.io/external-name" $cloudName $composed | quote }}
                  storage-account: {{ dig "storage-account" "resource" "metadata" "annotations" "crossplane.io/external-name" (printf "st%.22s" $digest) $composed | quote }}
            {{- /* Crossplane does not pass on why a composed resource fails. */}}
            {{- $failures := list }}
            {{- range $key, $it := $composed }}
            {{- with getResourceCondition "Synced" $it }}
            {{- if and (eq .Status "False") (not (contains "cannot resolve references" .Message)) }}
            {{- $failures = append $failures (printf "%s: %s" $key .Message) }}
            {{- end }}
            {{- end }}
            {{- end }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ClaimConditions
            conditions:
              - type: ResourcesSynced
                status: {{ ternary "True" "False" (empty $failures) | quote }}
                reason: {{ ternary "ReconcileSuccess" "ReconcileError" (empty $failures) }}
                message: {{ join "; " $failures | quote }}
                target: CompositeAndClaim
            {{- end }}
    - step: resources
      functionRef:
        name: crossplane-contrib-function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: environment
            patches:
              # Every environment has a config named after it, which says whose account is used.
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.namespace
                toFieldPath: spec.providerConfigRef.name
                policy:
                  fromFieldPath: Required
              - type: FromEnvironmentFieldPath
                fromFieldPath: managementPolicies
                toFieldPath: spec.managementPolicies
        resources:
          - name: resource-group
            base:
              apiVersion: azure.m.upbound.io/v1beta1
              kind: ResourceGroup
              spec:
                forProvider: {}
                providerConfigRef:
                  kind: ClusterProviderConfig
            patches:
              - type: PatchSet
                patchSetName: environment
              - type: FromEnvironmentFieldPath
                fromFieldPath: region
                toFieldPath: spec.forProvider.location
              - type: FromEnvironmentFieldPath
                fromFieldPath: names.resource-group
                toFieldPath: metadata.annotations[crossplane.io/external-name]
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
                patchSetName: environment
              - type: FromEnvironmentFieldPath
                fromFieldPath: region
                toFieldPath: spec.forProvider.location
              - type: FromEnvironmentFieldPath
                fromFieldPath: names.storage-account
                toFieldPath: metadata.annotations[crossplane.io/external-name]
              - type: ToCompositeFieldPath
                fromFieldPath: metadata.annotations[crossplane.io/external-name]
                toFieldPath: status.bucket
