# What a provider family's major versions no longer serve. Each entry compares the CRDs of two
# releases: `lastSeen` has these, and `goneBy` has not. StoreConfig, which went with Crossplane 1,
# is left out.
#
# Derived from package/crds of github.com/crossplane-contrib/provider-upjet-aws, provider-upjet-azure
# and provider-upjet-gcp at those tags. Copyright The Crossplane Authors, Apache-2.0.
#
#   kinds:     by API group, the kinds that are gone
#   versions:  by apiVersion, the kinds that now need a later one

- lastSeen: v1.23.0
  goneBy: v2.6.0
  kinds:
    opsworks.aws.upbound.io: [Application, CustomLayer, EcsClusterLayer, GangliaLayer, HAProxyLayer,
      Instance, JavaAppLayer, MemcachedLayer, MySQLLayer, NodeJSAppLayer, PHPAppLayer, Permission,
      RDSDBInstance, RailsAppLayer, Stack, StaticWebLayer, UserProfile]
    simpledb.aws.upbound.io: [Domain]

- lastSeen: v1.13.0
  goneBy: v2.7.0
  kinds:
    alertsmanagement.azure.upbound.io: [MonitorActionRuleActionGroup, MonitorActionRuleSuppression]
    databricks.azure.upbound.io: [WorkspaceCustomerManagedKey]
    datafactory.azure.upbound.io: [IntegrationRuntimeManaged]
    dbformariadb.azure.upbound.io: [Configuration, Database, FirewallRule, Server,
      VirtualNetworkRule]
    dbformysql.azure.upbound.io: [ActiveDirectoryAdministrator, Configuration, Database,
      FirewallRule, Server, VirtualNetworkRule]
    labservices.azure.upbound.io: [LabServiceLab, LabServicePlan]
    logic.azure.upbound.io: [IntegrationServiceEnvironment]
    logz.azure.upbound.io: [Monitor, SubAccount, SubAccountTagRule, TagRule]
    media.azure.upbound.io: [Asset, AssetFilter, ContentKeyPolicy, Job, LiveEvent, LiveEventOutput,
      ServicesAccount, ServicesAccountFilter, StreamingEndpoint, StreamingLocator, StreamingPolicy,
      Transform]
    mixedreality.azure.upbound.io: [SpatialAnchorsAccount]
    security.azure.upbound.io: [SecurityCenterServerVulnerabilityAssessment]
    servicebus.azure.upbound.io: [NamespaceNetworkRuleSet]
    storagepool.azure.upbound.io: [DiskPool]
    timeseriesinsights.azure.upbound.io: [EventSourceEventHub, EventSourceIOTHub, Gen2Environment,
      ReferenceDataSet, StandardEnvironment]

- lastSeen: v1.14.0
  goneBy: v2.6.0
  kinds:
    datastore.gcp.upbound.io: [Index]
    identityplatform.gcp.upbound.io: [ProjectDefaultConfig]

- lastSeen: v2.6.0
  goneBy: v3.0.0
  kinds:
    tpu.gcp.m.upbound.io: [Node]
    tpu.gcp.upbound.io: [Node]
  versions:
    accesscontextmanager.gcp.upbound.io/v1beta1: [AccessLevel, AccessLevelCondition,
      AccessPolicyIAMMember, ServicePerimeter]
    alloydb.gcp.upbound.io/v1beta1: [Backup, Cluster, Instance]
    apigee.gcp.upbound.io/v1beta1: [Environment, EnvironmentIAMMember, Organization]
    appengine.gcp.upbound.io/v1beta1: [Application, ServiceNetworkSettings, StandardAppVersion]
    artifact.gcp.upbound.io/v1beta1: [RegistryRepository, RegistryRepositoryIAMMember]
    beyondcorp.gcp.upbound.io/v1beta1: [AppConnection, AppConnector]
    bigquery.gcp.upbound.io/v1beta1: [AnalyticsHubDataExchangeIAMMember, AnalyticsHubListing,
      Connection, DataTransferConfig, Dataset, DatasetAccess, DatasetIAMBinding, DatasetIAMMember,
      Job, Reservation, Routine, Table, TableIAMBinding, TableIAMMember]
    bigtable.gcp.upbound.io/v1beta1: [AppProfile, GarbageCollectionPolicy, Instance,
      InstanceIAMBinding, InstanceIAMMember, TableIAMBinding, TableIAMMember]
    binaryauthorization.gcp.upbound.io/v1beta1: [Attestor, Policy]
    certificatemanager.gcp.upbound.io/v1beta1: [Certificate]
    cloudbuild.gcp.upbound.io/v1beta1: [Trigger, WorkerPool]
    cloudfunctions.gcp.upbound.io/v1beta1: [Function, FunctionIAMMember]
    cloudfunctions2.gcp.upbound.io/v1beta1: [Function]
    cloudplatform.gcp.upbound.io/v1beta1: [FolderIAMMember, OrganizationIAMMember, ProjectIAMMember,
      ServiceAccountIAMMember]
    cloudrun.gcp.upbound.io/v1beta1: [DomainMapping, Service, ServiceIAMMember, V2Job, V2Service]
    cloudscheduler.gcp.upbound.io/v1beta1: [Job]
    cloudtasks.gcp.upbound.io/v1beta1: [Queue]
    composer.gcp.upbound.io/v1beta1: [Environment]
    compute.gcp.upbound.io/v1beta1: [Autoscaler, BackendBucket, BackendService, Disk, DiskIAMMember,
      Firewall, FirewallPolicyRule, ForwardingRule, GlobalForwardingRule, HealthCheck, Image,
      ImageIAMMember, Instance, InstanceFromTemplate, InstanceGroupManager, InstanceIAMMember,
      InstanceTemplate, ManagedSSLCertificate, NodeGroup, NodeTemplate, PacketMirroring,
      PerInstanceConfig, RegionAutoscaler, RegionBackendService, RegionDisk, RegionDiskIAMMember,
      RegionHealthCheck, RegionInstanceGroupManager, RegionNetworkEndpointGroup,
      RegionPerInstanceConfig, RegionURLMap, Reservation, ResourcePolicy, Router, RouterNAT,
      RouterPeer, SecurityPolicy, Snapshot, SnapshotIAMMember, Subnetwork, SubnetworkIAMMember,
      URLMap]
    container.gcp.upbound.io/v1beta1: [Cluster, NodePool]
    containeranalysis.gcp.upbound.io/v1beta1: [Note]
    containerattached.gcp.upbound.io/v1beta1: [Cluster]
    containeraws.gcp.upbound.io/v1beta1: [Cluster, NodePool]
    containerazure.gcp.upbound.io/v1beta1: [Cluster, NodePool]
    datacatalog.gcp.upbound.io/v1beta1: [Entry, TagTemplate]
    datafusion.gcp.upbound.io/v1beta1: [Instance]
    datalossprevention.gcp.upbound.io/v1beta1: [DeidentifyTemplate, InspectTemplate, JobTrigger,
      StoredInfoType]
    dataplex.gcp.upbound.io/v1beta1: [Asset, Lake, Zone]
    dataproc.gcp.upbound.io/v1beta1: [AutoscalingPolicy, Cluster, Job, MetastoreService,
      WorkflowTemplate]
    datastream.gcp.upbound.io/v1beta1: [ConnectionProfile, PrivateConnection]
    dialogflowcx.gcp.upbound.io/v1beta1: [Agent, Flow, Page, Webhook]
    dns.gcp.upbound.io/v1beta1: [ManagedZone, ManagedZoneIAMMember, Policy, RecordSet]
    eventarc.gcp.upbound.io/v1beta1: [Trigger]
    filestore.gcp.upbound.io/v1beta1: [Instance]
    firebaserules.gcp.upbound.io/v1beta1: [Ruleset]
    gke.gcp.upbound.io/v1beta1: [BackupBackupPlan]
    gkehub.gcp.upbound.io/v1beta1: [Membership, MembershipIAMMember]
    healthcare.gcp.upbound.io/v1beta1: [DatasetIAMMember]
    iam.gcp.upbound.io/v1beta1: [WorkloadIdentityPoolProvider]
    iap.gcp.upbound.io/v1beta1: [AppEngineServiceIAMMember, AppEngineVersionIAMMember,
      TunnelIAMMember, WebBackendServiceIAMMember, WebIAMMember, WebTypeAppEngineIAMMember,
      WebTypeComputeIAMMember]
    identityplatform.gcp.upbound.io/v1beta1: [InboundSAMLConfig, TenantInboundSAMLConfig]
    kms.gcp.upbound.io/v1beta1: [CryptoKey, CryptoKeyIAMMember, CryptoKeyVersion, KeyRingIAMMember]
    logging.gcp.upbound.io/v1beta1: [FolderBucketConfig, FolderSink, Metric, ProjectBucketConfig,
      ProjectSink]
    memcache.gcp.upbound.io/v1beta1: [Instance]
    mlengine.gcp.upbound.io/v1beta1: [Model]
    monitoring.gcp.upbound.io/v1beta1: [AlertPolicy, CustomService, MetricDescriptor,
      NotificationChannel, SLO, Service, UptimeCheckConfig]
    networkconnectivity.gcp.upbound.io/v1beta1: [Spoke]
    networkmanagement.gcp.upbound.io/v1beta1: [ConnectivityTest]
    notebooks.gcp.upbound.io/v1beta1: [Environment, Instance, InstanceIAMMember, Runtime,
      RuntimeIAMMember]
    osconfig.gcp.upbound.io/v1beta1: [OsPolicyAssignment, PatchDeployment]
    privateca.gcp.upbound.io/v1beta1: [CAPool, CAPoolIAMMember, Certificate, CertificateAuthority,
      CertificateTemplate, CertificateTemplateIAMMember]
    pubsub.gcp.upbound.io/v1beta1: [LiteSubscription, LiteTopic, Subscription,
      SubscriptionIAMMember, Topic, TopicIAMMember]
    redis.gcp.upbound.io/v1beta1: [Instance]
    secretmanager.gcp.upbound.io/v1beta1: [Secret, SecretIAMMember]
    sourcerepo.gcp.upbound.io/v1beta1: [RepositoryIAMMember]
    spanner.gcp.upbound.io/v1beta1: [Database, DatabaseIAMMember, Instance, InstanceIAMMember]
    sql.gcp.upbound.io/v1beta1: [DatabaseInstance, User]
    storage.gcp.upbound.io/v1beta1: [Bucket, BucketIAMMember, BucketObject]
    storagetransfer.gcp.upbound.io/v1beta1: [AgentPool]
    vertexai.gcp.upbound.io/v1beta1: [Dataset, Featurestore, FeaturestoreEntitytype, Tensorboard]
    vpcaccess.gcp.upbound.io/v1beta1: [Connector]
