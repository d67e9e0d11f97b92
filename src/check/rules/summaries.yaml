# What each rule finds, in one line, by its id.

application-cycle: Applications manage each other in a cycle
broken-composition: A Composition is invalid, or fails for a composite
conflict-marker: A file contains the markers of an unresolved merge
crossplane-version: An object uses what the pinned Crossplane has removed, or does not have yet
deadlocked-wave: An Application that syncs itself waits for itself before a later wave
dropped-kind: The pinned provider no longer serves a resource's kind or API version
duplicate-key: A map has the same key twice
duplicate-name: Two Applications under one root, or two objects in one Application, have the same name
duplicate-resource-name: Two resources of one step of a Composition have the same name
early-kind: An object is synced before the CRD of its kind can exist
empty-generator: A generator's selector or Git pattern matches nothing
exposed-credential: A credential is written out in a Secret, a URL or the spec
floating-version: A version can change without a commit
foreign-provider-config: A managed resource uses an account that is not its environment's
generation-failed: An ApplicationSet's generator, template or patch fails
ignored-application: An Application or a project goes to a namespace that Argo CD does not watch
invalid-composed-resource: A resource that a Composition makes breaks its kind's schema
invalid-composite: A composite resource or a claim breaks its XRD's schema
invalid-field: A field, a name or a label is unknown, misplaced, missing, of the wrong type or not allowed
invalid-managed-resource: A managed resource or a provider's config breaks its provider's schema
invalid-patch: A Composition's patch has a path that the XRD or the composed kind lacks
invalid-pattern: A glob or a regular expression cannot be read
invalid-rbac: A line of Argo CD's RBAC policy or of a project's role is unreadable or has no effect
invalid-spec: planewright.yaml cannot be used as it is
invalid-url: Argo CD cannot use a repository's URL or a destination
invalid-yaml: A file is not valid YAML
label-tracking: Argo CD tracks resources by a label that Crossplane copies to what it composes
lost-exclusions: A setting of resource.exclusions drops the exclusions that Argo CD ships
misplaced-finalizer: Argo CD's finalizer is on an object that Argo CD never finalizes
missing-composition: No Composition fits a composite's reference or selector
missing-function: A Composition's pipeline names a Function that is not in the repository
missing-namespace: Nothing creates the namespace that an Application deploys to
missing-object: A workload, a route or a binding names an object, a key or a port that is not there
missing-path: A path, a values file or a kustomization's entry does not exist
missing-provider: No Provider in the repository serves a resource's API group
missing-provider-config: A managed resource names a ProviderConfig that is not in the repository
missing-runtime-config: A package names a runtime config that is not in the repository
missing-secret-store: An ExternalSecret names a store that is not in the repository
missing-xrd: A Composition or a composite has a kind that no XRD in the repository defines
not-a-manifest: A directory source reads a file that Kubernetes cannot apply
outdated-api: An API ignores its environment's protection or region, or takes names from a UID
project-violation: A project forbids an Application's source, destination or kind
provider-family: A provider is installed twice, or a family at mixed versions or from mixed registries
prunable-definition: Argo CD may delete an XRD or a Provider, and with it every resource of its kinds
render-failed: Helm or kustomize refuses a source
retyped-value: Kubernetes will read a value as a number or a boolean where it needs text
server-side-apply: Argo CD 3.3 or later manages itself without server-side apply
shared-cloud-resource: Two managed resources stand for one cloud resource
shared-object: Two Applications sync the same object
skipped-minor: A change raises Crossplane by more than one minor version
spelt-out-default: An Application spells out a default, so that its parent stays OutOfSync
too-large: A limit has kept something from being checked
unawaited-wave: Sync waves order Applications, but Argo CD has no health check to wait on
undefined-project: An Application names a project that the repository does not define
unfetchable-module: A Workspace names a module that provider-terraform cannot fetch
unfilled-placeholder: A plain Application has a placeholder that nothing fills in
unknown-parameter: An ApplicationSet uses a parameter that no generator gives
unknown-sync-option: Argo CD does not know a sync option, a sync wave or a hook
unmatched-kind: An entry of a project's lists or of ignoreDifferences matches nothing
unmatched-selector: A Service selects no pod, or sends to a port that its pods lack
unmatched-target: A kustomization's patch, replacement, image or replica count matches nothing
unnested-values: A wrapper chart's values are not nested under the name of its dependency
unprefixed-version: A tag lacks the `v` that it is published with
unproduced-secret: ExternalSecrets supply credentials, but none produces the Secret that a ProviderConfig reads
unread-value: No template of a local chart reads a value that it is given
unresolved-reference: A managed resource's reference or selector matches nothing, or a needed one is absent
unserved-api: The cluster does not serve an object's API version or kind
unset-value: A chart's stand-in is deployed, since nothing sets the value
unsynced-folder: No Application syncs a folder of manifests
unwatched-pin: Renovate's configuration would not find a pin
wrong-template-language: An ApplicationSet has Go's syntax without goTemplate, or the reverse
