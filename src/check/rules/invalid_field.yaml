# The fields of Argo CD's kinds, up to v3.5.
#
# A value is a type (string, boolean, integer, any), a list of one shape, or a map of shapes.
# A key that ends in ! is required, and the key "*" stands for every other key.

shared:
  - &texts [string]
  - &labels {"*": string}
  - &variables [{code: boolean, name!: string, value!: string}]
  - &selector
    matchExpressions: [{key!: string, operator!: string, values: *texts}]
    matchLabels: *labels
  - &kinds [{group!: string, kind!: string, name: string}]
  - &metadata
    annotations: any
    creationTimestamp: any
    deletionGracePeriodSeconds: any
    deletionTimestamp: any
    finalizers: *texts
    generateName: any
    generation: any
    labels: any
    managedFields: any
    name: any
    namespace: any
    ownerReferences: any
    resourceVersion: any
    selfLink: any
    uid: any
  - &source
    chart: string
    directory:
      disableExtensionFilter: boolean
      exclude: string
      include: string
      jsonnet: {extVars: *variables, libs: *texts, tlas: *variables}
      recurse: boolean
    helm:
      apiVersions: *texts
      fileParameters: [{name: string, path: string}]
      ignoreMissingValueFiles: boolean
      kubeVersion: string
      namespace: string
      parameters: [{forceString: boolean, name: string, value: string}]
      passCredentials: boolean
      releaseName: string
      skipCrds: boolean
      skipSchemaValidation: boolean
      skipTests: boolean
      valueFiles: *texts
      values: string
      valuesObject: {"*": any}
      version: string
    kustomize:
      apiVersions: *texts
      commonAnnotations: *labels
      commonAnnotationsEnvsubst: boolean
      commonLabels: *labels
      components: *texts
      forceCommonAnnotations: boolean
      forceCommonLabels: boolean
      ignoreMissingComponents: boolean
      images: *texts
      kubeVersion: string
      labelIncludeTemplates: boolean
      labelWithoutSelector: boolean
      namePrefix: string
      nameSuffix: string
      namespace: string
      patches: [{options: any, patch: string, path: string, target: *labels}]
      replicas: [{count!: any, name!: string}]
      version: string
    name: string
    path: string
    plugin:
      env: [{name!: string, value!: string}]
      name: string
      parameters: [{array: *texts, map: *labels, name: string, string: string}]
    ref: string
    repoURL!: string
    tagPrefix: string
    targetRevision: string
  - &application
    destination!: {name: string, namespace: string, server: string}
    ignoreDifferences:
      - group: string
        jqPathExpressions: *texts
        jsonPointers: *texts
        kind!: string
        managedFieldsManagers: *texts
        name: string
        namespace: string
    info: [{name!: string, value!: string}]
    project!: string
    revisionHistoryLimit: integer
    source: *source
    sourceHydrator: {drySource!: any, hydrateTo: any, syncSource!: any}
    sources: [*source]
    syncPolicy:
      automated: {allowEmpty: boolean, enabled: boolean, prune: boolean, selfHeal: boolean}
      managedNamespaceMetadata: {annotations: *labels, labels: *labels}
      retry:
        backoff: {duration: string, factor: integer, maxDuration: string}
        limit: integer
        refresh: boolean
      syncOptions: *texts
  - &paths [{exclude: boolean, path!: string}]
  - &clusters {flatList: boolean, selector: *selector, template: any, values: *labels}
  - &git
    directories: *paths
    files: *paths
    pathParamPrefix: string
    repoURL!: string
    requeueAfterSeconds: integer
    revision!: string
    template: any
    values: *labels
  - &list {elements: [any], elementsYaml: string, template: any}
  # The API server does not look inside a nested matrix or merge.
  - &nested
    - clusterDecisionResource: any
      clusters: *clusters
      git: *git
      list: *list
      matrix: any
      merge: any
      plugin: any
      pullRequest: any
      scmProvider: any
      selector: *selector

Application:
  apiVersion: any
  kind: any
  metadata!: *metadata
  operation: any
  spec!: *application
  status: any

ApplicationSet:
  apiVersion: any
  kind: any
  metadata!: *metadata
  spec!:
    applyNestedSelectors: boolean
    generators!:
      - clusterDecisionResource: any
        clusters: *clusters
        git: *git
        list: *list
        matrix: {generators!: *nested, template: any}
        merge: {generators!: *nested, mergeKeys!: *texts, template: any}
        plugin: any
        pullRequest: any
        scmProvider: any
        selector: *selector
    goTemplate: boolean
    goTemplateOptions: *texts
    ignoreApplicationDifferences: [{jqPathExpressions: *texts, jsonPointers: *texts, name: string}]
    preservedFields: {annotations: *texts, labels: *texts}
    strategy: {deletionOrder: string, rollingSync: any, type: string}
    syncPolicy: {applicationsSync: string, preserveResourcesOnDeletion: boolean}
    template!:
      metadata!: {annotations: *labels, finalizers: *texts, labels: *labels, name: string, namespace: string}
      spec!: *application
    templatePatch: string
  status: any

AppProject:
  apiVersion: any
  kind: any
  metadata!: *metadata
  spec!:
    clusterResourceBlacklist: *kinds
    clusterResourceWhitelist: *kinds
    description: string
    destinationServiceAccounts: [{defaultServiceAccount!: string, namespace: string, server!: string}]
    destinations: [{name: string, namespace: string, server: string}]
    namespaceResourceBlacklist: *kinds
    namespaceResourceWhitelist: *kinds
    orphanedResources: {ignore: [{group: string, kind: string, name: string}], warn: boolean}
    permitOnlyProjectScopedClusters: boolean
    roles: [{description: string, groups: *texts, jwtTokens: any, name!: string, policies: *texts}]
    signatureKeys: [{keyID!: string}]
    sourceIntegrity: any
    sourceNamespaces: *texts
    sourceRepos: *texts
    syncWindows:
      - andOperator: boolean
        applications: *texts
        clusters: *texts
        description: string
        duration: string
        kind: string
        manualSync: boolean
        namespaces: *texts
        schedule: string
        syncOverrun: boolean
        timeZone: string
  status: any
