# The managed resources that take their name in the cloud from their object, unless the annotation
# `crossplane.io/external-name` gives another. The others get an ID from the cloud, or from their fields.
#
# By provider and service, these are the kinds whose file under internal/controller has
# `NewNameAsExternalName` in each of these releases that serves them, less those whose ID in
# config/externalname.go is made of their fields alone:
#
#   crossplane-contrib/provider-upjet-aws     v1.23.0, v2.6.0
#   crossplane-contrib/provider-upjet-azure   v1.13.0, v2.7.0
#   crossplane-contrib/provider-upjet-gcp     v1.14.0, v2.6.0, v3.0.0
#
# The kinds of a provider's main package stand under the provider's own name.

aws:
  accessanalyzer: [Analyzer, ArchiveRule]
  amp: [RuleGroupNamespace]
  amplify: [BackendEnvironment, Branch]
  apigatewayv2: [DomainName, Stage]
  appautoscaling: [Policy]
  appflow: [Flow]
  appintegrations: [EventIntegration]
  applicationinsights: [Application]
  appmesh: [Mesh]
  apprunner: [Connection]
  appstream: [ImageBuilder, User]
  appsync: [Datasource]
  athena: [DataCatalog, Database, Workgroup]
  autoscaling: [AutoscalingGroup, LaunchConfiguration, LifecycleHook, Policy, Schedule]
  backup: [Vault]
  batch: [ComputeEnvironment, JobQueue, SchedulingPolicy]
  bedrockagentcore: [APIKeyCredentialProvider, Oauth2CredentialProvider, WorkloadIdentity]
  budgets: [Budget]
  chime: [VoiceConnector, VoiceConnectorGroup]
  cloudformation: [StackSet]
  cloudfront: [Function, OriginRequestPolicy]
  cloudsearch: [Domain]
  cloudtrail: [Trail]
  cloudwatch: [CompositeAlarm, Dashboard, MetricAlarm]
  cloudwatchevents: [APIDestination, Archive, Bus, Connection, Rule]
  cloudwatchlogs: [Destination, DestinationPolicy, Group, MetricFilter, ResourcePolicy]
  codeartifact: [Domain, Repository]
  codebuild: [Project, ReportGroup]
  codecommit: [ApprovalRuleTemplate, Repository]
  codeguruprofiler: [ProfilingGroup]
  codepipeline: [Codepipeline, Webhook]
  cognitoidp: [User]
  configservice: [AWSConfigurationRecorderStatus, ConfigRule, ConfigurationAggregator, ConfigurationRecorder,
    ConformancePack, DeliveryChannel, RemediationConfiguration]
  connect: [BotAssociation]
  cur: [ReportDefinition]
  dax: [Cluster, ParameterGroup, SubnetGroup]
  deploy: [App, DeploymentConfig, DeploymentGroup]
  dms: [Certificate, Endpoint, EventSubscription, ReplicationInstance, ReplicationSubnetGroup, ReplicationTask,
    S3Endpoint]
  docdb: [Cluster, ClusterInstance, ClusterParameterGroup, ClusterSnapshot, EventSubscription, SubnetGroup]
  dynamodb: [GlobalTable, Table]
  ec2: [AvailabilityZoneGroup, KeyPair, PlacementGroup]
  ecr: [Repository]
  ecrpublic: [Repository]
  ecs: [CapacityProvider, Cluster, Service]
  eks: [Cluster, FargateProfile, NodeGroup]
  elasticache: [Cluster, ReplicationGroup, ServerlessCache, SubnetGroup, User, UserGroup]
  elasticbeanstalk: [Application, ApplicationVersion, ConfigurationTemplate]
  elasticsearch: [Domain, DomainSAMLOptions]
  elb: [AppCookieStickinessPolicy, ELB]
  emr: [SecurityConfiguration]
  evidently: [Feature, Segment]
  gamelift: [GameSessionQueue]
  glacier: [Vault]
  glue: [CatalogDatabase, CatalogTable, CatalogTableOptimizer, Classifier, Connection, Crawler, Job, Registry,
    SecurityConfiguration, Trigger, UserDefinedFunction, Workflow]
  guardduty: [Filter]
  iam: [AccountAlias, Group, InstanceProfile, Policy, Role, RolePolicy, SAMLProvider, ServerCertificate, User]
  iot: [Authorizer, DomainConfiguration, Policy, ProvisioningTemplate, Thing, ThingGroup, TopicRule]
  keyspaces: [Keyspace]
  kinesis: [Stream]
  kinesisanalytics: [Application]
  kinesisanalyticsv2: [Application, ApplicationSnapshot]
  kms: [Alias]
  lambda: [Alias, Function]
  lexmodels: [Bot, BotAlias, Intent, SlotType]
  lightsail: [Bucket, Certificate, ContainerService, Disk, DomainEntry, Instance, LB, LBCertificate,
    LBStickinessPolicy]
  location: [GeofenceCollection, PlaceIndex, RouteCalculator, Tracker]
  mediaconvert: [Queue]
  mediastore: [Container]
  memorydb: [ACL, Cluster, ParameterGroup, Snapshot, SubnetGroup, User]
  mwaa: [Environment]
  neptune: [Cluster, ClusterEndpoint, ClusterInstance, ClusterParameterGroup, ClusterSnapshot, EventSubscription,
    GlobalCluster, ParameterGroup, SubnetGroup]
  networkfirewall: [FirewallPolicy, RuleGroup]
  networkmonitor: [Monitor]
  opensearchserverless: [AccessPolicy, LifecyclePolicy, SecurityConfig, SecurityPolicy]
  osis: [Pipeline]
  pipes: [Pipe]
  qldb: [Ledger]
  rds: [Cluster, ClusterEndpoint, ClusterInstance, ClusterParameterGroup, EventSubscription, GlobalCluster,
    OptionGroup, ParameterGroup, Proxy, ProxyEndpoint, Snapshot, SubnetGroup]
  redshift: [AuthenticationProfile, Cluster, EndpointAccess, EventSubscription, HSMClientCertificate,
    HSMConfiguration, ScheduledAction, SnapshotSchedule, SubnetGroup]
  redshiftserverless: [EndpointAccess, RedshiftServerlessNamespace, Snapshot, Workgroup]
  resourcegroups: [Group]
  route53recoveryreadiness: [Cell, ReadinessCheck, RecoveryGroup, ResourceSet]
  rum: [AppMonitor]
  s3: [Bucket, DirectoryBucket]
  sagemaker: [AppImageConfig, CodeRepository, DeviceFleet, Endpoint, EndpointConfiguration, FeatureGroup, Image,
    MlflowTrackingServer, Model, ModelPackageGroup, NotebookInstance, NotebookInstanceLifecycleConfiguration,
    StudioLifecycleConfig, Workforce, Workteam]
  schemas: [Registry]
  securityhub: [ActionTarget]
  ses: [ConfigurationSet, DomainDKIM, DomainIdentity, EventDestination, ReceiptFilter, Template]
  sesv2: [ConfigurationSet, DedicatedIPPool, EmailIdentity, EmailIdentityFeedbackAttributes,
    EmailIdentityMailFromAttributes]
  sfn: [Activity, StateMachine]
  signer: [SigningProfile]
  simpledb: [Domain]
  sns: [PlatformApplication, Topic]
  ssm: [Document, Parameter, ResourceDataSync]
  ssoadmin: [CustomerManagedPolicyAttachment]
  swf: [Domain]
  timestreamwrite: [Database]
  transcribe: [LanguageModel, Vocabulary, VocabularyFilter]
  transfer: [User]
  xray: [SamplingRule]

azure:
  alertsmanagement: [MonitorActionRuleActionGroup, MonitorActionRuleSuppression,
    MonitorAlertProcessingRuleActionGroup, MonitorAlertProcessingRuleSuppression, MonitorAlertPrometheusRuleGroup]
  apimanagement: [API, APIDiagnostic, APIOperation, APIOperationTag, APIRelease, APISchema, APITag, APIVersionSet,
    AuthorizationServer, Backend, Certificate, CustomDomain, Diagnostic, Gateway, GlobalSchema, Group, Logger,
    Management, NamedValue, OpenIDConnectProvider, PolicyFragment, Product, RedisCache, Tag, User]
  appconfiguration: [Configuration]
  appplatform: [SpringCloudAPIPortal, SpringCloudApp, SpringCloudAppCosmosDBAssociation,
    SpringCloudAppMySQLAssociation, SpringCloudAppRedisAssociation, SpringCloudBuildDeployment,
    SpringCloudBuildPackBinding, SpringCloudCertificate, SpringCloudConfigurationService,
    SpringCloudContainerDeployment, SpringCloudCustomizedAccelerator, SpringCloudGateway, SpringCloudJavaDeployment,
    SpringCloudService, SpringCloudStorage]
  attestation: [Provider]
  authorization: [ManagementGroupPolicyAssignment, ManagementGroupPolicyExemption, PolicyDefinition,
    PolicySetDefinition, ResourceGroupPolicyAssignment, ResourceGroupPolicyExemption, SubscriptionPolicyAssignment,
    SubscriptionPolicyExemption, TrustedAccessRoleBinding]
  automation: [Account, Connection, ConnectionClassicCertificate, Credential, Module, Schedule, VariableBool,
    VariableDateTime, VariableInt, VariableString]
  azure: [ResourceGroup, Subscription]
  azurestackhci: [Cluster]
  botservice: [BotConnection, BotWebApp]
  cache: [ManagedRedis, RedisCache, RedisCacheAccessPolicy, RedisCacheAccessPolicyAssignment, RedisEnterpriseCluster,
    RedisEnterpriseDatabase, RedisFirewallRule]
  cdn: [Endpoint, FrontdoorCustomDomain, FrontdoorEndpoint, FrontdoorFirewallPolicy, FrontdoorOrigin,
    FrontdoorOriginGroup, FrontdoorProfile, FrontdoorRoute, FrontdoorRule, FrontdoorRuleSet, FrontdoorSecret,
    FrontdoorSecurityPolicy, Profile]
  certificateregistration: [AppServiceCertificateOrder]
  cognitiveservices: [AIServices, Account, AccountRaiBlocklist, AccountRaiPolicy, Deployment]
  communication: [Service]
  compute: [AvailabilitySet, CapacityReservation, CapacityReservationGroup, DedicatedHost, DiskAccess,
    DiskEncryptionSet, GalleryApplication, Image, LinuxVirtualMachine, LinuxVirtualMachineScaleSet, ManagedDisk,
    OrchestratedVirtualMachineScaleSet, ProximityPlacementGroup, SSHPublicKey, SharedImage, SharedImageGallery,
    Snapshot, VirtualMachineExtension, VirtualMachineRunCommand, VirtualMachineScaleSetStandbyPool,
    WindowsVirtualMachine, WindowsVirtualMachineScaleSet]
  confidentialledger: [Ledger]
  consumption: [BudgetSubscription]
  containerapp: [ContainerApp, ContainerJob, CustomDomain, Environment, EnvironmentCertificate,
    EnvironmentDaprComponent, EnvironmentStorage]
  containerregistry: [AgentPool, CacheRule, ContainerConnectedRegistry, CredentialSet, Registry, ScopeMap, Token,
    Webhook]
  containerservice: [KubernetesCluster, KubernetesClusterExtension, KubernetesClusterNodePool, KubernetesFleetManager]
  cosmosdb: [Account, CassandraCluster, CassandraDatacenter, CassandraKeySpace, CassandraTable, GremlinDatabase,
    GremlinGraph, MongoCluster, MongoCollection, MongoDatabase, MongoRoleDefinition, MongoUserDefinition,
    SQLContainer, SQLDatabase, SQLFunction, SQLStoredProcedure, SQLTrigger, Table]
  costmanagement: [CostAnomalyAlert, ResourceGroupCostManagementExport]
  customproviders: [CustomProvider]
  dashboard: [Grafana, GrafanaManagedPrivateEndpoint]
  databoxedge: [Device]
  databricks: [AccessConnector, Workspace, WorkspaceCustomerManagedKey]
  datafactory: [CustomDataSet, DataFlow, DataSetAzureBlob, DataSetBinary, DataSetCosmosDBSQLAPI, DataSetDelimitedText,
    DataSetHTTP, DataSetJSON, DataSetMySQL, DataSetParquet, DataSetPostgreSQL, DataSetSQLServerTable,
    DataSetSnowflake, Factory, IntegrationRuntimeAzure, IntegrationRuntimeAzureSSIS, IntegrationRuntimeManaged,
    IntegrationRuntimeSelfHosted, LinkedCustomService, LinkedServiceAzureBlobStorage, LinkedServiceAzureDatabricks,
    LinkedServiceAzureFileStorage, LinkedServiceAzureFunction, LinkedServiceAzureSQLDatabase,
    LinkedServiceAzureSearch, LinkedServiceAzureTableStorage, LinkedServiceCosmosDB, LinkedServiceCosmosDBMongoapi,
    LinkedServiceDataLakeStorageGen2, LinkedServiceKeyVault, LinkedServiceKusto, LinkedServiceMySQL,
    LinkedServiceOData, LinkedServiceOdbc, LinkedServicePostgreSQL, LinkedServiceSFTP, LinkedServiceSQLServer,
    LinkedServiceSnowflake, LinkedServiceSynapse, LinkedServiceWeb, Pipeline, TriggerBlobEvent, TriggerCustomEvent,
    TriggerSchedule]
  datamigration: [DatabaseMigrationProject, DatabaseMigrationService]
  dataprotection: [BackupInstanceBlobStorage, BackupInstanceDisk, BackupInstanceKubernetesCluster,
    BackupInstancePostgreSQL, BackupInstancePostgreSQLFlexibleServer, BackupPolicyBlobStorage, BackupPolicyDisk,
    BackupPolicyKubernetesCluster, BackupPolicyPostgreSQL, BackupPolicyPostgreSQLFlexibleServer, BackupVault,
    ResourceGuard]
  datashare: [Account, DataSetBlobStorage, DataSetDataLakeGen2, DataSetKustoCluster, DataSetKustoDatabase, DataShare]
  dbformariadb: [Database, FirewallRule, Server, VirtualNetworkRule]
  dbformysql: [Database, FirewallRule, FlexibleDatabase, FlexibleServer, FlexibleServerConfiguration,
    FlexibleServerFirewallRule, Server, VirtualNetworkRule]
  dbforpostgresql: [Database, FirewallRule, FlexibleServer, FlexibleServerDatabase, FlexibleServerFirewallRule,
    Server, VirtualNetworkRule]
  desktopvirtualization: [VirtualDesktopApplicationGroup, VirtualDesktopHostPool, VirtualDesktopWorkspace]
  devcenter: [Center, Project]
  devices: [IOTHub, IOTHubCertificate, IOTHubConsumerGroup, IOTHubDPS, IOTHubDPSCertificate,
    IOTHubDPSSharedAccessPolicy, IOTHubEndpointEventHub, IOTHubEndpointServiceBusQueue, IOTHubEndpointServiceBusTopic,
    IOTHubEndpointStorageContainer, IOTHubRoute, IOTHubSharedAccessPolicy]
  deviceupdate: [IOTHubDeviceUpdateAccount, IOTHubDeviceUpdateInstance]
  devopsinfrastructure: [ManagedDevopsPool]
  devtestlab: [Lab, Schedule]
  digitaltwins: [Instance]
  elastic: [CloudElasticsearch]
  eventgrid: [Domain, DomainTopic, EventGridNamespace, SystemTopic, SystemTopicEventSubscription, Topic]
  eventhub: [AuthorizationRule, Cluster, ConsumerGroup, EventHub, EventHubNamespace, NamespaceAuthorizationRule,
    NamespaceDisasterRecoveryConfig, NamespaceSchemaGroup]
  guestconfiguration: [PolicyVirtualMachineConfigurationAssignment]
  hdinsight: [HBaseCluster, HadoopCluster, InteractiveQueryCluster, KafkaCluster, SparkCluster]
  healthbot: [HealthBot]
  healthcareapis: [HealthcareDICOMService, HealthcareFHIRService, HealthcareMedtechService,
    HealthcareMedtechServiceFHIRDestination, HealthcareService, HealthcareWorkspace]
  insights: [ApplicationInsights, ApplicationInsightsStandardWebTest, MonitorActionGroup,
    MonitorDataCollectionEndpoint, MonitorDataCollectionRule, MonitorDataCollectionRuleAssociation,
    MonitorMetricAlert, MonitorPrivateLinkScope, MonitorPrivateLinkScopedService, MonitorScheduledQueryRulesAlertV2,
    MonitorWorkspace]
  keyvault: [CertificateIssuer, ManagedHardwareSecurityModule, ManagedStorageAccount,
    ManagedStorageAccountSASTokenDefinition, Vault]
  kusto: [Cluster, ClusterManagedPrivateEndpoint, ClusterPrincipalAssignment, Database, DatabasePrincipalAssignment,
    EventGridDataConnection, EventHubDataConnection]
  labservices: [LabServiceLab, LabServicePlan]
  loadtestservice: [LoadTest]
  logic: [AppActionCustom, AppActionHTTP, AppIntegrationAccountPartner, AppIntegrationAccountSchema,
    AppIntegrationAccountSession, AppTriggerCustom, AppTriggerHTTPRequest, AppTriggerRecurrence, AppWorkflow,
    IntegrationServiceEnvironment]
  logz: [Monitor, SubAccount, TagRule]
  machinelearningservices: [AIFoundry, AIFoundryProject, ComputeInstance, SynapseSpark, Workspace,
    WorkspaceOutboundRuleFqdn, WorkspaceOutboundRulePrivateEndpoint, WorkspaceOutboundRuleServiceTag]
  maintenance: [MaintenanceConfiguration]
  managedidentity: [FederatedIdentityCredential]
  management: [ManagementGroup]
  maps: [Account, Creator]
  media: [Asset, AssetFilter, ContentKeyPolicy, Job, LiveEvent, LiveEventOutput, ServicesAccount,
    ServicesAccountFilter, StreamingEndpoint, StreamingLocator, StreamingPolicy, Transform]
  mixedreality: [SpatialAnchorsAccount]
  netapp: [Account, Pool, Snapshot, SnapshotPolicy, Volume]
  network: [ApplicationGateway, ApplicationSecurityGroup, BastionHost, ConnectionMonitor, DDoSProtectionPlan,
    DNSAAAARecord, DNSARecord, DNSCAARecord, DNSCNAMERecord, DNSMXRecord, DNSNSRecord, DNSPTRRecord, DNSSRVRecord,
    DNSTXTRecord, DNSZone, ExpressRouteCircuit, ExpressRouteCircuitAuthorization, ExpressRouteCircuitConnection,
    ExpressRouteCircuitPeering, ExpressRouteConnection, ExpressRouteGateway, ExpressRoutePort, Firewall,
    FirewallApplicationRuleCollection, FirewallNATRuleCollection, FirewallNetworkRuleCollection, FirewallPolicy,
    FirewallPolicyRuleCollectionGroup, FrontDoor, FrontdoorFirewallPolicy, FrontdoorRulesEngine, IPGroup,
    LoadBalancer, LoadBalancerBackendAddressPool, LoadBalancerBackendAddressPoolAddress, LoadBalancerNatPool,
    LoadBalancerNatRule, LoadBalancerOutboundRule, LoadBalancerProbe, LoadBalancerRule, LocalNetworkGateway, Manager,
    ManagerIpamPool, ManagerManagementGroupConnection, ManagerNetworkGroup, ManagerRoutingConfiguration,
    ManagerStaticMember, ManagerSubscriptionConnection, ManagerVerifierWorkspace, NATGateway, NetworkInterface,
    PacketCapture, PointToSiteVPNGateway, PrivateDNSAAAARecord, PrivateDNSARecord, PrivateDNSCNAMERecord,
    PrivateDNSMXRecord, PrivateDNSPTRRecord, PrivateDNSResolver, PrivateDNSResolverDNSForwardingRuleset,
    PrivateDNSResolverForwardingRule, PrivateDNSResolverInboundEndpoint, PrivateDNSResolverOutboundEndpoint,
    PrivateDNSResolverVirtualNetworkLink, PrivateDNSSRVRecord, PrivateDNSTXTRecord, PrivateDNSZone,
    PrivateDNSZoneVirtualNetworkLink, PrivateEndpoint, PrivateLinkService, Profile, PublicIP, PublicIPPrefix, Route,
    RouteFilter, RouteMap, RouteServer, RouteServerBGPConnection, RouteTable, SecurityGroup, SecurityRule, Subnet,
    SubnetServiceEndpointStoragePolicy, TrafficManagerAzureEndpoint, TrafficManagerExternalEndpoint,
    TrafficManagerNestedEndpoint, TrafficManagerProfile, VPNGateway, VPNGatewayConnection, VPNServerConfiguration,
    VPNServerConfigurationPolicyGroup, VPNSite, VirtualHub, VirtualHubConnection, VirtualHubIP, VirtualHubRouteTable,
    VirtualHubRouteTableRoute, VirtualHubRoutingIntent, VirtualHubSecurityPartnerProvider, VirtualNetwork,
    VirtualNetworkGateway, VirtualNetworkGatewayConnection, VirtualNetworkPeering, VirtualWAN, Watcher,
    WatcherFlowLog, WebApplicationFirewallPolicy]
  notificationhubs: [AuthorizationRule, NotificationHub, NotificationHubNamespace]
  operationalinsights: [LogAnalyticsDataExportRule, LogAnalyticsDataSourceWindowsEvent,
    LogAnalyticsDataSourceWindowsPerformanceCounter, LogAnalyticsLinkedService, LogAnalyticsQueryPack,
    LogAnalyticsSavedSearch, Workspace]
  oracle: [AutonomousDatabase, AutonomousDatabaseBackup, AutonomousDatabaseCloneFromBackup,
    AutonomousDatabaseCloneFromDatabase]
  orbital: [ContactProfile, Spacecraft]
  policyinsights: [SubscriptionPolicyRemediation]
  powerbidedicated: [PowerBIEmbedded]
  purview: [Account]
  recoveryservices: [BackupPolicyFileShare, BackupPolicyVM, BackupPolicyVMWorkload, SiteRecoveryFabric,
    SiteRecoveryProtectionContainer, SiteRecoveryProtectionContainerMapping, SiteRecoveryReplicationPolicy, Vault]
  relay: [EventRelayNamespace, HybridConnectionAuthorizationRule, NamespaceAuthorizationRule]
  resources: [ResourceGroupTemplateDeployment, SubscriptionTemplateDeployment]
  search: [Service, SharedPrivateLinkService]
  security: [IOTSecuritySolution]
  securityinsights: [SentinelAlertRuleMSSecurityIncident, SentinelDataConnectorIOT, SentinelWatchlist]
  servicebus: [NamespaceAuthorizationRule, NamespaceDisasterRecoveryConfig, Queue, QueueAuthorizationRule,
    ServiceBusNamespace, Subscription, SubscriptionRule, Topic, TopicAuthorizationRule]
  servicefabric: [Cluster, ManagedCluster]
  servicenetworking: [ApplicationLoadBalancer, ApplicationLoadBalancerFrontend, ApplicationLoadBalancerSecurityPolicy,
    ApplicationLoadBalancerSubnetAssociation]
  signalrservice: [Service]
  solutions: [ManagedApplicationDefinition]
  spring: [CloudApplicationLiveView]
  sql: [MSSQLDatabase, MSSQLElasticPool, MSSQLFailoverGroup, MSSQLFirewallRule, MSSQLJobCredential,
    MSSQLManagedDatabase, MSSQLManagedInstance, MSSQLManagedInstanceFailoverGroup, MSSQLOutboundFirewallRule,
    MSSQLServer, MSSQLServerDNSAlias, MSSQLVirtualNetworkRule]
  storage: [Account, AccountLocalUser, Blob, Container, DataLakeGen2FileSystem, EncryptionScope, Queue, Share]
  storagecache: [HPCCache, HPCCacheAccessPolicy, HPCCacheBlobNFSTarget, HPCCacheBlobTarget, HPCCacheNFSTarget]
  storagepool: [DiskPool]
  storagesync: [StorageSync]
  streamanalytics: [Cluster, FunctionJavascriptUda, Job, ManagedPrivateEndpoint, OutputBlob, OutputEventHub,
    OutputFunction, OutputPowerBI, OutputSynapse, OutputTable, ReferenceInputMSSQL]
  synapse: [FirewallRule, IntegrationRuntimeAzure, IntegrationRuntimeSelfHosted, LinkedService, PrivateLinkHub,
    SQLPool, SQLPoolWorkloadClassifier, SQLPoolWorkloadGroup, SparkPool, Workspace, WorkspaceAADAdmin]
  timeseriesinsights: [EventSourceEventHub, EventSourceIOTHub, Gen2Environment, ReferenceDataSet, StandardEnvironment]
  web: [AppServiceCustomHostNameBinding, AppServicePlan, FunctionAppFlexConsumption, FunctionAppSlot,
    LinuxFunctionAppSlot, LinuxWebApp, ServicePlan, StaticSite, WindowsFunctionApp, WindowsFunctionAppSlot,
    WindowsWebApp, WindowsWebAppSlot]

gcp:
  alloydb: [Backup, Cluster, Instance]
  apigee: [EndpointAttachment, EnvKeystore, EnvReferences, Envgroup, Environment, Instance, NATAddress, TargetServer]
  appengine: [StandardAppVersion]
  artifact: [RegistryRepository]
  beyondcorp: [AppConnector, AppGateway]
  bigquery: [AnalyticsHubListing, Dataset, Reservation, ReservationAssignment, Routine, Table]
  bigtable: [AppProfile, Instance, Table]
  binaryauthorization: [Attestor]
  certificatemanager: [Certificate, CertificateMap, CertificateMapEntry, DNSAuthorization, TrustConfig]
  cloudbuild: [WorkerPool]
  cloudfunctions: [Function]
  cloudfunctions2: [Function]
  cloudplatform: [ProjectIAMCustomRole, ServiceAccount, ServiceNetworkingPeeredDNSDomain]
  cloudquotas: [QuotaPreference]
  cloudrun: [Service, V2Job, V2Service]
  cloudscheduler: [Job]
  cloudtasks: [Queue]
  composer: [Environment]
  compute: [Address, Autoscaler, BackendBucket, BackendService, Disk, ExternalVPNGateway, Firewall, ForwardingRule,
    GlobalAddress, GlobalForwardingRule, GlobalNetworkEndpointGroup, HTTPHealthCheck, HTTPSHealthCheck, HaVPNGateway,
    HealthCheck, Image, Instance, InstanceGroup, InstanceGroupManager, InterconnectAttachment, ManagedSSLCertificate,
    Network, NetworkEndpointGroup, NetworkFirewallPolicy, NetworkFirewallPolicyAssociation, NetworkPeering, NodeGroup,
    NodeTemplate, PacketMirroring, RegionAutoscaler, RegionBackendService, RegionDisk, RegionHealthCheck,
    RegionNetworkEndpointGroup, RegionNetworkFirewallPolicy, RegionNetworkFirewallPolicyAssociation,
    RegionSSLCertificate, RegionSSLPolicy, RegionSecurityPolicy, RegionTargetHTTPProxy, RegionTargetHTTPSProxy,
    RegionTargetTCPProxy, RegionURLMap, Reservation, ResourcePolicy, Route, Router, RouterNAT, RouterPeer,
    SSLCertificate, SSLPolicy, SecurityPolicy, ServiceAttachment, Snapshot, Subnetwork, TargetGRPCProxy,
    TargetHTTPProxy, TargetHTTPSProxy, TargetInstance, TargetPool, TargetSSLProxy, TargetTCPProxy, URLMap, VPNGateway,
    VPNTunnel]
  container: [Cluster, NodePool]
  containeranalysis: [Note]
  containerattached: [Cluster]
  containeraws: [Cluster, NodePool]
  containerazure: [Client, Cluster, NodePool]
  datacatalog: [TagTemplate]
  datafusion: [Instance]
  dataplex: [AspectType, Asset, Lake, Zone]
  dataproc: [AutoscalingPolicy, MetastoreService, WorkflowTemplate]
  datastream: [ConnectionProfile, PrivateConnection, Stream]
  developerconnect: [ConnectAccountConnector, ConnectConnection, ConnectGitRepositoryLink]
  dns: [ManagedZone, Policy, ResponsePolicy, ResponsePolicyRule]
  eventarc: [Channel, Trigger]
  filestore: [Backup, Instance, Snapshot]
  firebaserules: [Release]
  firestore: [Database, Field]
  gemini: [CodeRepositoryIndex, CodeToolsSetting, DataSharingWithGoogleSetting, GeminiGCPEnablementSetting,
    LoggingSetting, ReleaseChannelSetting, RepositoryGroup]
  gke: [BackupBackupPlan]
  gkehub: [Membership]
  iam: [WorkloadIdentityPool, WorkloadIdentityPoolProvider]
  kms: [CryptoKey, KeyRing, KeyRingImportJob]
  logging: [FolderExclusion, FolderSink, LogView, Metric, ProjectExclusion, ProjectSink]
  memorystore: [Instance, InstanceDesiredUserCreatedEndpoints]
  modelarmor: [Template]
  monitoring: [Service]
  networkconnectivity: [Group, InternalRange, ServiceConnectionPolicy]
  networksecurity: [AddressGroup, DNSThreatDetector, GatewaySecurityPolicy, GatewaySecurityPolicyRule,
    TLSInspectionPolicy, URLLists]
  networkservices: [Gateway]
  notebooks: [Environment, Instance, Runtime]
  orgpolicy: [Policy]
  osconfig: [OsPolicyAssignment, PatchDeployment]
  privateca: [CAPool, Certificate, CertificateAuthority, CertificateTemplate]
  pubsub: [LiteReservation, LiteSubscription, LiteTopic, Schema, Subscription, Topic]
  redis: [Cluster, ClusterUserCreatedConnections, Instance]
  secretmanager: [Secret]
  sourcerepo: [Repository]
  spanner: [Database, Instance]
  sql: [Database, DatabaseInstance, SourceRepresentationInstance, User]
  storage: [Bucket]
  storagetransfer: [AgentPool]
  tpu: [Node]
  vertexai: [Tensorboard]
  vpcaccess: [Connector]

terraform:
  terraform: [Workspace]
