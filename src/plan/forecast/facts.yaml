# What the forecast knows about the world. The folder immutable/ has the fields that cannot change.

# The labels that only repeat the version of a chart or of its app.
versionLabels: [app.kubernetes.io/version, chart, helm.sh/chart]

# The annotations by which other operators leave a cloud resource in place, each with the values that do.
orphaningAnnotations:
  cnrm.cloud.google.com/deletion-policy: [abandon]
  serviceoperator.azure.com/reconcile-policy: [detach-on-delete, skip]
  services.k8s.aws/deletion-policy: [retain]

# The fields of `forProvider` that make a provider or the cloud refuse a deletion.
deletionProtectionFields: [deletionProtection, deletionProtectionEnabled, enableDeletionProtection]
# The kinds in which that is on unless the manifest switches it off, as KIND.SERVICE.CLOUD.
protectedByDefault: [Cluster.container.gcp, DatabaseInstance.sql.gcp]

# A provider made by upjet looks a resource up by the fields that `forProvider` has and `initProvider` lacks.
# These count too, by provider.
locatingFields:
  gcp: [project]
  helm: [namespace]
  tf: [entrypoint]
# The providers, beside the clouds', whose resources take their external name from their object.
providersThatNameByObject: [helm, tf]
# The services of AWS whose resources are the same in every region.
globalServices: [cloudfront, iam, organizations, route53]

# The immutable switches that are on unless the manifest says otherwise, so that spelling one out changes nothing.
onByDefault:
  - attachRequired
  - autoCreateSubnetworks
  - automountServiceAccountToken
  - bootstrapClusterCreatorAdminPermissions
  - bootstrapSelfManagedAddons
  - roleBasedAccessControlEnabled
# The keys within an immutable field that the API server fills in itself.
defaultedKeys: [apiGroup, apiVersion, creationTimestamp, status, volumeMode]
