# What `add resource` has to know of the providers' kinds, and no schema says.

# By provider, the fields of `forProvider` that take the account's region. A kind gets the first
# that it has, and any other that it requires.
regionFields:
  aws: [region]
  azure: [location]
  gcp: [region, location]

# By provider, what a resource with a region of its own lies in: the field that names it, and the
# resource of the catalog that is added if that field is not given.
containers:
  azure: {field: resourceGroupName, resource: azure-resource-group}

# What the API server or the provider requires in a part that the schema leaves open.
alsoRequired:
  kubernetes:Object: [manifest.apiVersion, manifest.kind]

# The kinds that cannot be named `{platform}-{environment}-{name}` in the cloud. The first match
# counts. `name` is as a catalog's `cloudName`.
cloudNames:
  - kinds: ["aws:s3/Bucket", "gcp:storage/Bucket", "azure:dbfor*/FlexibleServer", "azure:sql/MSSQLServer"]
    name: {isGlobal: true}
  - kinds: ["azure:storage/Account", "azure:containerregistry/Registry"]
    name: {isGlobal: true, maxLength: 24}
    dropsHyphens: true
  - kinds: ["azure:keyvault/Vault"]
    name: {isGlobal: true, maxLength: 24}
  - kinds: ["gcp:cloudplatform/ServiceAccount"]
    name: {maxLength: 30}
  - kinds: ["aws:opensearch/Domain", "aws:elasticsearch/Domain", "aws:cloudsearch/Domain"]
    name: {maxLength: 28}
  - kinds: ["aws:elb/ELB", "aws:elbv2/LB", "aws:elbv2/LBTargetGroup"]
    name: {maxLength: 32}
  # The Kubernetes backend puts a workspace's name into a label, along with a prefix and a suffix.
  - kinds: ["terraform:Workspace"]
    name: {format: "{environment}-{name}", maxLength: 40}
  # These names mean something to those who use them, and count only within a zone or a server.
  - kinds: ["azure:network/*DNS*Record", "azure:dbfor*/*Database", "azure:storage/Container", "gcp:sql/Database", "gcp:sql/User"]
    name: {format: "{name}"}
