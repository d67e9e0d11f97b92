# Edits by hand, and what `plan` has to say of each. `Case` in tests/cli/support/edits.rs explains the keys.
#
# The conformance suite pushes them to a lab, and compares what `plan` says with what happens. The cases share
# a cluster, so each has an Application, a folder and a namespace of its own name, for which CASE stands.

parts:
  root: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: edits, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      clusterResourceWhitelist: [{group: "*", kind: "*"}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: edits, namespace: argocd}
    spec:
      project: edits
      source: {repoURL: "https://github.com/acme/platform.git", targetRevision: main, path: edits/apps}
      destination: {server: "https://kubernetes.default.svc", namespace: argocd}
      syncPolicy: {automated: {prune: true}}
  app: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: CASE
      namespace: argocd
    spec:
      project: edits
      source: {repoURL: "https://github.com/acme/platform.git", targetRevision: main, path: edits/CASE}
      destination: {server: "https://kubernetes.default.svc", namespace: CASE}
      syncPolicy:
        automated: {prune: true}
        syncOptions: [CreateNamespace=true, SkipDryRunOnMissingResource=true]
        retry: {limit: 30, backoff: {duration: 10s, maxDuration: 20s}}
  set: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: CASE, namespace: argocd}
    spec:
      generators: [{list: {elements: [{id: one}]}}]
      template:
        metadata: {name: "CASE-{{id}}"}
        spec:
          project: edits
          source: {repoURL: "https://github.com/acme/platform.git", targetRevision: main, path: edits/CASE}
          destination: {server: "https://kubernetes.default.svc", namespace: CASE}
          syncPolicy: {automated: {prune: false, selfHeal: true}, syncOptions: [CreateNamespace=true]}
  settings: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {colour: red}
  bucket: |
    apiVersion: s3.aws.m.upbound.io/v1beta1
    kind: Bucket
    metadata:
      name: logs
      annotations:
        crossplane.io/external-name: CASE-logs
    spec:
      forProvider:
        region: eu-central-1
  vpc: |
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: VPC
    metadata: {name: main}
    spec:
      forProvider: {region: eu-central-1, cidrBlock: 10.0.0.0/16}
  config: |
    apiVersion: aws.m.upbound.io/v1beta1
    kind: ClusterProviderConfig
    metadata: {name: CASE}
    spec:
      credentials: {source: IRSA}
      assumeRoleChain: [{roleARN: "arn:aws:iam::111111111111:role/crossplane"}]
  deployment: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "registry.acme.example/web:1"}]}
  claim: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  xrd: |
    apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
    metadata: {name: stores.CASE.acme.example}
    spec:
      group: CASE.acme.example
      names: {kind: Store, plural: stores}
      versions:
        - name: v1
          served: true
          referenceable: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec: {type: object, properties: {backup: {type: boolean}}}
  composition: |
    apiVersion: apiextensions.crossplane.io/v1
    kind: Composition
    metadata: {name: CASE-store}
    spec:
      compositeTypeRef: {apiVersion: CASE.acme.example/v1, kind: Store}
      mode: Pipeline
      pipeline:
        - step: compose
          functionRef: {name: crossplane-contrib-function-go-templating}
          input:
            apiVersion: gotemplating.fn.crossplane.io/v1beta1
            kind: GoTemplate
            source: Inline
            inline:
              template: |
                apiVersion: s3.aws.m.upbound.io/v1beta1
                kind: Bucket
                metadata:
                  annotations:
                    gotemplating.fn.crossplane.io/composition-resource-name: data
                    gotemplating.fn.crossplane.io/ready: "True"
                spec:
                  managementPolicies: ["*"]
                  forProvider: {region: eu-central-1}
                {{- if .observed.composite.resource.spec.backup }}
                ---
                apiVersion: s3.aws.m.upbound.io/v1beta1
                kind: Bucket
                metadata:
                  annotations:
                    gotemplating.fn.crossplane.io/composition-resource-name: backup
                    gotemplating.fn.crossplane.io/ready: "True"
                spec:
                  forProvider: {region: eu-west-1}
                {{- end }}
  store: |
    apiVersion: CASE.acme.example/v1
    kind: Store
    metadata: {name: orders}
    spec: {backup: false}

cases:
  # Pruning.
  pruned:
    change: &no-bucket {delete: [CASE/bucket.yaml]}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs]
  prune-false:
    before: &prune-false {edit: {CASE/bucket.yaml: {"annotations:": "annotations:\n    argocd.argoproj.io/sync-options: Prune=false"}}}
    change: *no-bucket
    cluster: [keep Bucket CASE/logs]
  prune-confirm:
    before: {edit: {CASE/bucket.yaml: {"annotations:": "annotations:\n    argocd.argoproj.io/sync-options: Prune=confirm"}}}
    change: *no-bucket
    cluster: [keep Bucket CASE/logs]
  no-pruning:
    before: {edit: {apps/CASE.yaml: {"prune: true": "prune: false"}}}
    change: *no-bucket
    cluster: [keep Bucket CASE/logs]
  emptied:
    change: {delete: [CASE/bucket.yaml, CASE/settings.yaml], write: {CASE/README.md: "Empty.\n"}}
    cluster: [keep Bucket CASE/logs, keep ConfigMap CASE/settings]
  emptied-with-leave:
    before: {edit: {apps/CASE.yaml: {"prune: true": "prune: true, allowEmpty: true"}}}
    change: {delete: [CASE/bucket.yaml, CASE/settings.yaml], write: {CASE/README.md: "Empty.\n"}}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs, prune ConfigMap CASE/settings]
  folder-gone:
    change: {delete: [CASE/bucket.yaml, CASE/settings.yaml]}
    cluster: [keep Bucket CASE/logs, keep ConfigMap CASE/settings]
  pruning-begins:
    before: {edit: {apps/CASE.yaml: {"prune: true": "prune: false"}}}
    earlier: *no-bucket
    # Switching `selfHeal` on has Argo CD look at once, and not at its next poll.
    change: {edit: {apps/CASE.yaml: {"prune: false": "prune: true, selfHeal: true"}}}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs, update Application argocd/CASE]
  moved-and-reformatted:
    change:
      move: {CASE/bucket.yaml: CASE/storage.yml}
      edit: {CASE/settings.yaml: {"{colour: red}": "\n  # A comment.\n  colour: 'red'"}}
  volume:
    before: {write: {CASE/claim.yaml: claim}}
    change: {delete: [CASE/claim.yaml]}
    cluster: [prune PersistentVolumeClaim CASE/data]
    allow: [PersistentVolumeClaim CASE/data]
  vpc-renamed:
    before: &with-vpc {write: {CASE/vpc.yaml: vpc}}
    change: {edit: {CASE/vpc.yaml: {"name: main": "name: core"}}}
    cloud: [delete VPC CASE/main, create VPC CASE/core]
    cluster: [prune VPC CASE/main, create VPC CASE/core]

  # Policies.
  policy-keeps:
    before: {edit: &keeping {CASE/bucket.yaml: {"spec:": "spec:\n  managementPolicies: [Observe, Create, Update, LateInitialize]"}}}
    change: *no-bucket
    cloud: [orphan Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs]
  policy-too-late:
    change: {edit: {CASE/bucket.yaml: {"name: logs": "name: archive", "CASE-logs": "CASE-archive", "spec:": "spec:\n  managementPolicies: [Observe, Create, Update]"}}}
    cloud: [delete Bucket CASE/logs, create Bucket CASE/archive]
    cluster: [prune Bucket CASE/logs, create Bucket CASE/archive]
  policy-alone:
    change: {edit: *keeping}
    cluster: [update Bucket CASE/logs]
  legacy-orphan:
    before:
      edit: {CASE/bucket.yaml: {".m.": ".", "name: logs": "name: CASE", "spec:": "spec:\n  deletionPolicy: Orphan\n  providerConfigRef: {name: CASE}"}}
      write:
        CASE/config.yaml: |
          apiVersion: aws.upbound.io/v1beta1
          kind: ProviderConfig
          metadata: {name: CASE}
          spec:
            credentials: {source: IRSA}
            assumeRoleChain: [{roleARN: "arn:aws:iam::111111111111:role/crossplane"}]
    change: *no-bucket
    cloud: [orphan Bucket CASE]
    cluster: [prune Bucket CASE]

  # Applications that go.
  cascade:
    before: {edit: {apps/CASE.yaml: &finalizer {"  namespace: argocd": "  namespace: argocd\n  finalizers: [resources-finalizer.argocd.argoproj.io]"}}}
    change: &no-app {delete: [apps/CASE.yaml]}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs, prune ConfigMap CASE/settings, prune Application argocd/CASE]
  cascade-prune-false:
    before: {edit: {apps/CASE.yaml: *finalizer, CASE/bucket.yaml: {"annotations:": "annotations:\n    argocd.argoproj.io/sync-options: Prune=false"}}}
    change: *no-app
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs, prune ConfigMap CASE/settings, prune Application argocd/CASE]
  cascade-delete-false:
    before: {edit: {apps/CASE.yaml: *finalizer, CASE/bucket.yaml: {"annotations:": "annotations:\n    argocd.argoproj.io/sync-options: Delete=false"}}}
    change: *no-app
    cluster: [prune ConfigMap CASE/settings, keep Bucket CASE/logs, prune Application argocd/CASE]
  no-finalizer:
    change: *no-app
    cluster: [keep Bucket CASE/logs, keep ConfigMap CASE/settings, prune Application argocd/CASE]
  app-renamed:
    change: {edit: {apps/CASE.yaml: {"  name: CASE": "  name: CASE-new"}}}
    cluster: [update Bucket CASE/logs, update ConfigMap CASE/settings, prune Application argocd/CASE, create Application argocd/CASE-new]
  set-drops:
    before: &with-set {write: {apps/CASE.yaml: set}}
    change: &no-elements {edit: {apps/CASE.yaml: {"[{id: one}]": "[]"}}}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Application argocd/CASE-one, prune Bucket CASE/logs, prune ConfigMap CASE/settings, update ApplicationSet argocd/CASE]
  set-renames:
    before: *with-set
    change: {edit: {apps/CASE.yaml: {"id: one": "id: two"}}}
    cloud: [delete Bucket CASE/logs, create Bucket CASE/logs]
    cluster:
      - prune Application argocd/CASE-one
      - prune Bucket CASE/logs
      - prune ConfigMap CASE/settings
      - create Application argocd/CASE-two
      - create Bucket CASE/logs
      - create ConfigMap CASE/settings
      - update ApplicationSet argocd/CASE
  set-preserves:
    before: {write: {apps/CASE.yaml: set}, edit: {apps/CASE.yaml: {"  generators:": "  syncPolicy: {preserveResourcesOnDeletion: true}\n  generators:"}}}
    change: *no-elements
    cluster: [prune Application argocd/CASE-one, keep Bucket CASE/logs, keep ConfigMap CASE/settings, update ApplicationSet argocd/CASE]
  set-never-deletes:
    before: {write: {apps/CASE.yaml: set}, edit: {apps/CASE.yaml: {"  generators:": "  syncPolicy: {applicationsSync: create-update}\n  generators:"}}}
    change: *no-elements
    cluster: [keep Bucket CASE/logs, keep ConfigMap CASE/settings, update ApplicationSet argocd/CASE]
  set-goes:
    before: *with-set
    change: *no-app
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Application argocd/CASE-one, prune Bucket CASE/logs, prune ConfigMap CASE/settings, prune ApplicationSet argocd/CASE]
  namespace-goes:
    before:
      <<: *prune-false
      write: {CASE/namespace.yaml: "{apiVersion: v1, kind: Namespace, metadata: {name: CASE}}\n"}
    change: {delete: [CASE/namespace.yaml]}
    cloud: [delete Bucket CASE/logs]
    cluster: [prune Namespace CASE, prune Bucket CASE/logs, prune ConfigMap CASE/settings]
  forced:
    change: {edit: {CASE/bucket.yaml: {"annotations:": "annotations:\n    argocd.argoproj.io/sync-options: Force=true,Replace=true"}}}
    cloud: [delete Bucket CASE/logs, create Bucket CASE/logs]
    cluster: [prune Bucket CASE/logs, update Bucket CASE/logs]

  # Edits to what stays.
  tags:
    change: {edit: {CASE/bucket.yaml: {"region:": "tags: {team: shop}\n    region:"}}}
    cloud: [update Bucket CASE/logs]
    cluster: [update Bucket CASE/logs]
  external-name:
    change: {edit: {CASE/bucket.yaml: {CASE-logs: CASE-journal}}}
    cloud: [strand Bucket CASE/logs]
    cluster: [update Bucket CASE/logs]
  region:
    change: {edit: {CASE/bucket.yaml: {eu-central-1: eu-west-1}}}
    cloud: [strand Bucket CASE/logs]
    cluster: [update Bucket CASE/logs]
  account:
    before: &with-config
      write: {CASE/config.yaml: config}
      edit: {CASE/bucket.yaml: {"spec:": "spec:\n  providerConfigRef: {kind: ClusterProviderConfig, name: CASE}"}}
    change: {edit: {CASE/config.yaml: {"111111111111": "222222222222"}}}
    cloud: [strand Bucket CASE/logs]
    cluster: [update ClusterProviderConfig CASE]
  role:
    before: *with-config
    change: {edit: {CASE/config.yaml: {role/crossplane: role/platform}}}
    cluster: [update ClusterProviderConfig CASE]
  config-goes:
    before: *with-config
    change: {delete: [CASE/config.yaml]}
    cloud: [stuck ClusterProviderConfig CASE]
    cluster: [prune ClusterProviderConfig CASE]
  immutable-range:
    before: *with-vpc
    change: {edit: {CASE/vpc.yaml: {10.0.0.0: 10.1.0.0}}}
    cloud: [stuck VPC CASE/main]
    cluster: [update VPC CASE/main]
  immutable-selector:
    before: {write: {CASE/web.yaml: deployment}}
    change: {edit: {CASE/web.yaml: {"app: web": "app: shop"}}}
    cloud: [stuck Deployment CASE/web]
    cluster: [update Deployment CASE/web]

  # Packages and Compositions.
  composite-goes:
    crossplane: true
    before: &with-api {write: &api {CASE/xrd.yaml: xrd, CASE/composition.yaml: composition, CASE/store.yaml: store}}
    change: {delete: [CASE/store.yaml]}
    cloud: [delete Bucket data of Store CASE/orders]
    cluster: [prune Store CASE/orders]
    allow: [Store CASE/orders]
  composite-keeps:
    crossplane: true
    before: {write: *api, edit: {CASE/composition.yaml: {'["*"]': "[Observe, Create, Update]"}}}
    change: {delete: [CASE/store.yaml]}
    cloud: [orphan Bucket data of Store CASE/orders]
    cluster: [prune Store CASE/orders]
  composite-asks-less:
    crossplane: true
    before: {write: *api, edit: {CASE/store.yaml: {"false": "true"}}}
    change: {edit: {CASE/store.yaml: {"true": "false"}}}
    cloud: [delete Bucket backup of Store CASE/orders]
    cluster: [update Store CASE/orders]
  entry-renamed:
    crossplane: true
    before: *with-api
    change: &entry-renamed {edit: {CASE/composition.yaml: {"resource-name: data": "resource-name: files"}}}
    cloud: [delete Bucket data of Store CASE/orders, create Bucket files of Store CASE/orders]
    cluster: [update Composition CASE-store]
  entry-moved:
    crossplane: true
    before: *with-api
    change: {edit: {CASE/composition.yaml: {eu-central-1: eu-north-1}}}
    cloud: [strand Bucket data of Store CASE/orders]
    cluster: [update Composition CASE-store]
  revision-pinned:
    crossplane: true
    before: {write: *api, edit: {CASE/store.yaml: {"backup: false": "crossplane: {compositionUpdatePolicy: Manual}"}}}
    change: *entry-renamed
    cluster: [update Composition CASE-store]
    spared: [delete Bucket data of Store CASE/orders, create Bucket files of Store CASE/orders]
  composition-renamed:
    crossplane: true
    before: *with-api
    change: {edit: {CASE/composition.yaml: {CASE-store: CASE-shelf}}}
    cloud: [stuck Store CASE/orders]
    cluster: [prune Composition CASE-store, create Composition CASE-shelf]
  default-moved:
    crossplane: true
    before:
      write: *api
      edit: {CASE/xrd.yaml: {"  versions:": "  defaultCompositionRef: {name: CASE-store}\n  versions:"}}
    change:
      write: {CASE/other.yaml: composition}
      edit:
        CASE/other.yaml: {CASE-store: CASE-shelf, eu-central-1: eu-north-1}
        CASE/xrd.yaml: {CASE-store: CASE-shelf}
        CASE/composition.yaml: {"resource-name: data": "resource-name: files"}
    cloud: [delete Bucket data of Store CASE/orders, create Bucket files of Store CASE/orders]
    cluster: [update CompositeResourceDefinition stores.CASE.acme.example, update Composition CASE-store, create Composition CASE-shelf]
  xrd-goes:
    crossplane: true
    before: *with-api
    change: {delete: [CASE/xrd.yaml]}
    cloud: [strand Bucket data of Store CASE/orders]
    cluster: [prune CompositeResourceDefinition stores.CASE.acme.example]
    allow: [Store CASE/orders]
  provider-goes:
    crossplane: true
    before:
      write:
        CASE/provider.yaml: |
          apiVersion: pkg.crossplane.io/v1
          kind: Provider
          metadata: {name: CASE}
          spec: {package: "xpkg.crossplane.io/crossplane-contrib/provider-aws-sqs:v2.6.0"}
        CASE/queue.yaml: |
          apiVersion: sqs.aws.m.upbound.io/v1beta1
          kind: Queue
          metadata: {name: jobs}
          spec: {forProvider: {region: eu-central-1, name: jobs}}
    change: {delete: [CASE/provider.yaml]}
    cloud: [strand Queue CASE/jobs]
    cluster: [prune Provider CASE]
