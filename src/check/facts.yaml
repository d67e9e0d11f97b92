# What the rules know about other tools, and about how people lay out a repository.

# What people call the folders and files whose manifests are not meant to be synced, in the singular.
exampleWords: [archive, archived, chainsaw-test, deprecated, disabled, doc, example, fixture, hack,
  kyverno-test, sample, skeleton, testdata]

# Files other than YAML in which people write manifests, or the calls that create them.
scriptEndings: [.cue, .gotmpl, .j2, .jsonnet, .libsonnet, .sh, .template, .tf, .tftpl, .tmpl, .tpl]

# The folders that Renovate's `config:recommended` and similar presets leave out.
renovateIgnores: [__fixtures__, __tests__, bower_components, examples, node_modules, test, tests, vendor]

# Argo CD's sync options, each with its values.
syncOptions:
  ApplyOutOfSyncOnly: [true, false]
  ClientSideApplyMigration: [true, false]
  CreateNamespace: [true, false]
  Delete: [true, false, confirm]
  FailOnSharedResource: [true, false]
  Force: [true, false]
  Prune: [true, false, confirm]
  PruneLast: [true, false]
  PrunePropagationPolicy: [background, foreground, orphan]
  Replace: [true, false]
  RespectIgnoreDifferences: [true, false]
  ServerSideApply: [true, false]
  SkipDryRunOnMissingResource: [true, false]
  Validate: [true, false]

hooks: [PostDelete, PostSync, PreDelete, PreSync, Skip, Sync, SyncFail]
hookDeletePolicies: [BeforeHookCreation, HookFailed, HookSucceeded]

# The annotations that steer a sync, after `argocd.argoproj.io/`.
annotations: [compare-options, hook, hook-delete-policy, sync-options, sync-wave]

urlSchemes: [https, http, ssh, oci, git, file]

# The hosts that have no `index.yaml`.
ociHosts: [docker.io, ghcr.io, public.ecr.aws, registry-1.docker.io, registry.k8s.io]

# The words of Argo CD's RBAC, the resources that it names as PROJECT/NAME, and where its chart takes a policy.
rbacResources: [accounts, applications, applicationsets, certificates, clusters, exec, extensions, gpgkeys, logs,
  projects, repositories, write-repositories]
rbacActions: [action, create, delete, get, invoke, override, rollback, sync, update]
rbacInProjects: [applications, applicationsets, exec, logs]
rbacValues: [configs.rbac, server.rbacConfig, argo-cd.configs.rbac, argo-cd.server.rbacConfig]

# The switches of a source that Argo CD leaves out of a live Application while they are false.
droppedSwitches: [directory.recurse, helm.ignoreMissingValueFiles, helm.parameters.forceString, helm.passCredentials,
  helm.skipCrds, helm.skipSchemaValidation, helm.skipTests, kustomize.commonAnnotationsEnvsubst,
  kustomize.forceCommonAnnotations, kustomize.forceCommonLabels, kustomize.labelWithoutSelector]

# What gives away a chart's default as one to be replaced, in lower case and with `-` for `_`.
standInValues: [change-me, changeme, chart-example.local, fill-me, fixme, name-or-, override-me, placeholder, replace-me,
  replace-with, replaceme, set-me, your-]

# What is added to a file's name to name the template that it is rendered from.
templateEndings: [.gotmpl, .j2, .template, .tftpl, .tmpl, .tpl]

# Folders whose manifests people apply by hand.
appliedByHand: [bootstrap, scripts, test, tests]

# How the parser words the faults that Go's YAML library, and so Argo CD, lets through.
toleratedFaults: [comments must be separated, "plain scalar cannot start with '-'"]

# The kinds of the generated APIs whose external name is the object's, unless something sets it.
namedByObject: [Account, Bucket, ResourceGroup, Workspace]

# The fields of `forProvider`, and the endings of those, under which one external name may stand for several things.
scopingFields: [database, host, location, namespace, parent, project, region, scope, stage, zone]
scopingEndings: [Arn, Id, Name, Ref, Refs, Selector, Type]

# The fields by which an ExternalSecret may write keys that it does not list.
openSecretFields: [spec.dataFrom, spec.target.template.templateFrom, spec.target.template.mergePolicy]

# The fields that the `spec` of every generated kind of managed resource has, in either scope.
managedFields: [forProvider, initProvider, managementPolicies, providerConfigRef, writeConnectionSecretToRef]

# Those that only the cluster-scoped kinds have.
clusterManagedFields: [deletionPolicy, managementPolicy, providerRef, publishConnectionDetailsTo]

# Fields of `forProvider` that most kinds have, and that no kind has a near namesake of.
placeFields: [region, location]

# What Helm says of a template that no values can mend.
templateSyntaxErrors: [parse error at, parse error in]

# What a chart says when it fails for want of something that the cluster may well have.
clusterDependentErrors: [APIVersions, CRD, .com/v1, .io/v1, .sh/v1, kubeVersion]
