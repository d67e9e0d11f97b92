# What the rules know about other tools, and about how people lay out a repository.

# What people call the folders and files whose manifests are not meant to be synced, in the singular.
exampleWords: [archive, archived, chainsaw-test, deprecated, disabled, doc, example, fixture, hack,
  kyverno-test, sample, skeleton, testdata]

# Files other than YAML in which people write manifests, or the calls that create them.
scriptEndings: [.cue, .gotmpl, .j2, .jsonnet, .libsonnet, .sh, .template, .tf, .tftpl, .tmpl, .tpl]

# The folders that Renovate's `config:recommended` and similar presets leave out.
renovateIgnores: [__fixtures__, __tests__, bower_components, examples, node_modules, test, tests, vendor]

# What Crossplane adds to the `spec` of a claim, or of a composite in the style of version 1.
legacyCompositeFields: [claimRef, compositeDeletePolicy, compositionRef, compositionRevisionRef,
  compositionRevisionSelector, compositionSelector, compositionUpdatePolicy, environmentConfigRefs,
  publishConnectionDetailsTo, resourceRef, resourceRefs, writeConnectionSecretToRef]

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
