# What the guard finds in a change to these files. `Case` in src/plan/guard/tests.rs explains the keys.
url: https://git.example.com/acme/platform.git
files:
  root.yaml: |
    {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: root},
     spec: {source: {repoURL: 'https://git.example.com/acme/platform.git', path: apps},
            destination: {name: in-cluster, namespace: argocd}, syncPolicy: {automated: {prune: true}}}}
  apps/crossplane.yaml: |
    {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: crossplane},
     spec: {source: {repoURL: 'https://git.example.com/acme/platform.git', path: crossplane},
            destination: {name: in-cluster, namespace: crossplane-system}, syncPolicy: {automated: {prune: true}}}}
  apps/dev.yaml: &dev |
    {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: dev},
     spec: {source: {repoURL: 'https://git.example.com/acme/platform.git', path: dev},
            destination: {name: in-cluster, namespace: dev}, syncPolicy: {automated: {prune: true}}}}
  apps/platform.yaml: |
    {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: platform},
     spec: {source: {repoURL: 'https://git.example.com/acme/platform.git', path: platform},
            destination: {name: in-cluster, namespace: crossplane-system}, syncPolicy: {automated: {prune: true}}}}
  platform/ec2.yaml: |
    {apiVersion: pkg.crossplane.io/v1, kind: Provider, metadata: {name: provider-aws-ec2},
     spec: {package: 'xpkg.example/org/provider-aws-ec2:v1.0.0'}}
  platform/family.yaml: |
    {apiVersion: pkg.crossplane.io/v1, kind: Provider, metadata: {name: provider-family-aws},
     spec: {package: 'xpkg.example/org/provider-family-aws:v1.0.0'}}
  platform/s3.yaml: |
    {apiVersion: pkg.crossplane.io/v1, kind: Provider, metadata: {name: provider-aws-s3},
     spec: {package: 'xpkg.example/org/provider-aws-s3:v1.0.0'}}
  platform/function.yaml: |
    {apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: function-x},
     spec: {package: 'xpkg.example/org/function-x:v1.0.0'}}
  platform/composition.yaml: |
    {apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: store},
     spec: {compositeTypeRef: {apiVersion: acme.example/v1, kind: Store}, pipeline: [{functionRef: {name: function-x}}]}}
  platform/config.yaml: &config |
    {apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default},
     spec: {assumeRoleChain: [{roleARN: 'arn:aws:iam::111:role/a'}],
            credentials: {source: Secret, secretRef: {namespace: x, name: creds, key: k}}}}
  platform/definition.yaml: |
    {apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, metadata: {name: stores.acme.example},
     spec: {group: acme.example, names: {kind: Store}}}
  platform/namespace.yaml: |
    {apiVersion: v1, kind: Namespace, metadata: {name: dev}}
  crossplane/Chart.yaml: |
    dependencies: [{name: crossplane, repository: 'https://c.example', version: 2.3.4}]
  dev/bucket.yaml: &bucket |
    {apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: logs}, spec: {forProvider: {region: eu-west-1}}}
  dev/store.yaml: |
    {apiVersion: acme.example/v1, kind: Store, metadata: {name: s}}

cases:
  a resource is pruned with its file:
    delete: [dev/bucket.yaml]
    hazards: [Bucket dev/logs would be pruned]
  a resource is stranded by its Application:
    delete: [apps/dev.yaml]
    hazards: &stranded [Bucket dev/logs would be stranded, Store dev/s would be stranded]
  an Application that leaves the root strands its resources too:
    write: {dev.yaml: *dev}
    delete: [apps/dev.yaml]
    hazards: *stranded

  identity ignores the version:
    edit: {dev/bucket.yaml: {v1beta1: v1beta2}}
  identity ignores the file:
    write: {dev/logs.yml: *bucket}
    delete: [dev/bucket.yaml]
  identity has the group:
    edit: {dev/bucket.yaml: {".m.": "."}}
    hazards: [Bucket dev/logs]
  identity has the namespace:
    edit: {apps/dev.yaml: {"namespace: dev": "namespace: test"}}
    hazards: [Bucket dev/logs would be pruned, Store dev/s would be pruned]

  a handover is safe if the old Application deletes nothing:
    edit: {apps/dev.yaml: {"name: dev}": "name: renamed}"}}
  a handover is not safe if the old Application prunes:
    write: {platform/bucket.yaml: *bucket}
    edit: {platform/bucket.yaml: {"name: logs": "name: logs, namespace: dev"}}
    delete: [dev/bucket.yaml]
    hazards: [Bucket dev/logs would move to another Application]

  a Provider in use may not go:
    delete: [platform/s3.yaml]
    hazards: ["Provider provider-aws-s3 would be pruned, while in use by Bucket dev/logs"]
  a family in use may not go:
    delete: [platform/family.yaml]
    hazards: [Provider provider-family-aws]
  a Function in use may not go:
    delete: [platform/function.yaml]
    hazards: ["Function function-x would be pruned, while in use by Composition store"]
  a config in use may not go:
    delete: [platform/config.yaml]
    hazards: [ClusterProviderConfig default]
  an XRD in use may not go:
    delete: [platform/definition.yaml]
    hazards: [CompositeResourceDefinition stores.acme.example]
  a Composition in use may not go:
    delete: [platform/composition.yaml]
    hazards: ["Composition store would be pruned, while it composes Store dev/s"]
  a Namespace in use may not go:
    delete: [platform/namespace.yaml]
    hazards: ["Namespace dev would be pruned, taking Store dev/s and Bucket dev/logs with it"]
  an unused Provider only leaves:
    delete: [platform/ec2.yaml]
    leaving: ["Provider provider-aws-ec2 in platform/ec2.yaml: None"]
    # Its function has no input that would show what it composes.
    warnings: ["Provider provider-aws-ec2 would be pruned, and may be in use by Composition store"]

  a config may change its role:
    edit: {platform/config.yaml: {role/a: role/b}}
  a config may change how it authenticates:
    edit: {platform/config.yaml: {"source: Secret, secretRef: {namespace: x, name: creds, key: k}": "source: IRSA"}}
  a config may not change its account:
    edit: {platform/config.yaml: {"111": "222"}}
    hazards: [ClusterProviderConfig default would point at another account]
  a config may not change its Secret:
    edit: {platform/config.yaml: {"creds,": "other,"}}
    hazards: [ClusterProviderConfig default would point at another cred]
  a resource may not move to another account:
    write: {platform/prod.yaml: *config}
    edit:
      platform/prod.yaml: {default: prod, "111": "222"}
      dev/bucket.yaml: {"spec: {": "spec: {providerConfigRef: {name: prod}, "}
    hazards: [Bucket dev/logs would move to ClusterProviderConfig prod]

  Crossplane stays while it has resources:
    delete: [apps/crossplane.yaml]
    hazards: [Application crossplane would no longer install Crossplane]
  Crossplane stays in its namespace while it has resources:
    edit: {apps/crossplane.yaml: {crossplane-system: xp}}
    hazards: [Application crossplane would move Crossplane to the namespace xp]
  the namespace of Crossplane takes every resource with it:
    given: {platform/namespace.yaml: "{apiVersion: v1, kind: Namespace, metadata: {name: crossplane-system}}"}
    delete: [platform/namespace.yaml]
    hazards: [Namespace crossplane-system would be pruned]

  a new kustomization hides what it does not list:
    write: {dev/kustomization.yaml: "resources: [store.yaml]"}
    hazards: [Bucket dev/logs would be pruned]

  Crossplane 2 takes these files:
    blockers: []
  Crossplane 2 is blocked by what it has removed:
    edit:
      platform/s3.yaml: {xpkg.example/: ""}
      platform/composition.yaml: {"pipeline:": "resources:"}
    hazards: ["Store dev/s would get stuck"]
    blockers: [platform/composition.yaml, platform/s3.yaml]
