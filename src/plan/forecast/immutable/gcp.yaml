# The fields of GCP managed resources that only a replacement could change, which the provider refuses to do.
#
# By cluster-scoped group, which stands for its `.m.` twin too, and kind. An empty list means that the kind has no
# such field. A path starts below `spec.forProvider`, passes through lists, and covers everything below it.
#
# A plain path is refused whenever one value gives way to another. Setting or dropping the field may change nothing,
# as may another spelling of the same value (case, the order of a set, a name for a self link).
# A path that ends in `?` is refused only for some values, or only by some of the releases below.
#
# Sources: terraform-provider-google 7.39.0, compared with 5.45.2 and 6.47.0 (MPL-2.0); provider-upjet-gcp v3.0.0
# (Apache-2.0), which ignores a change of a NodePool's `initialNodeCount`.
#
# To refresh, read each resource at the release that the provider's Makefile pins: `ForceNew` and `RequiresReplace` in
# its schema, the conditions in `CustomizeDiff` and `DiffSuppressFunc`, and what the provider's config/ overrides.
# A forcing block counts only for its forcing fields. Every path must exist in the provider's newest CRDs.

artifact.gcp.upbound.io:
  RegistryRepository:
    [format, kmsKeyName, location, "mavenConfig.allowSnapshotOverwrites?", "mavenConfig.versionPolicy?", mode, project,
     remoteRepositoryConfig.aptRepository.publicRepository.repositoryBase,
     remoteRepositoryConfig.aptRepository.publicRepository.repositoryPath, remoteRepositoryConfig.commonRepository.uri,
     remoteRepositoryConfig.description, remoteRepositoryConfig.dockerRepository.customRepository.uri,
     remoteRepositoryConfig.dockerRepository.publicRepository,
     remoteRepositoryConfig.mavenRepository.customRepository.uri,
     remoteRepositoryConfig.mavenRepository.publicRepository, remoteRepositoryConfig.npmRepository.customRepository.uri,
     remoteRepositoryConfig.npmRepository.publicRepository,
     remoteRepositoryConfig.pythonRepository.customRepository.uri,
     remoteRepositoryConfig.pythonRepository.publicRepository,
     remoteRepositoryConfig.yumRepository.publicRepository.repositoryBase,
     remoteRepositoryConfig.yumRepository.publicRepository.repositoryPath]
  RegistryRepositoryIAMMember: [condition, location, member, project, repository, role]

bigquery.gcp.upbound.io:
  Dataset: [externalDatasetReference.connection, externalDatasetReference.externalSource, location, project]
  DatasetIAMMember: [condition, datasetId, member, project, role]
  Table:
    [biglakeConfiguration, datasetId, "externalDataConfiguration.schema?",
     materializedView.allowNonIncrementalDefinition, materializedView.query, project, rangePartitioning.field,
     "schema?", tableReplicationInfo, timePartitioning.field]

cloudplatform.gcp.upbound.io:
  Folder: [tags]
  Project: [projectId, tags]
  ProjectIAMCustomRole: [project]
  ProjectIAMMember: [condition, member, project, role]
  ProjectService: [project, service]
  ServiceAccount: [project]
  ServiceAccountIAMMember: [condition, member, role, serviceAccountId]
  ServiceAccountKey: [keepers, keyAlgorithm, privateKeyType, publicKeyData, publicKeyType, serviceAccountId]

cloudrun.gcp.upbound.io:
  Service: [location, project, "template.spec.containers.workingDir?"]
  ServiceIAMMember: [condition, location, member, project, role, service]
  V2Job: [location, project]
  V2Service: [location, project]

compute.gcp.upbound.io:
  Address:
    [address, addressType, description, ipCollection, ipVersion, ipv6EndpointType, network, networkTier, prefixLength,
     project, purpose, region, subnetwork]
  BackendBucket: [params.resourceManagerTags, project]
  BackendService: [params.resourceManagerTags, project]
  Disk:
    [architecture, asyncPrimaryDisk.disk, description, diskEncryptionKey.kmsKeySelfLink,
     diskEncryptionKey.kmsKeyServiceAccount, enableConfidentialCompute, guestOsFeatures.type, "image?", licenses,
     params.resourceManagerTags, physicalBlockSizeBytes, project, "provisionedIops?", "size?", snapshot, sourceDisk,
     sourceImageEncryptionKey.kmsKeySelfLink, sourceImageEncryptionKey.kmsKeyServiceAccount, sourceInstantSnapshot,
     sourceSnapshotEncryptionKey.kmsKeySelfLink, sourceSnapshotEncryptionKey.kmsKeyServiceAccount, sourceStorageObject,
     storagePool, type, zone]
  Firewall: [direction, project]
  ForwardingRule:
    [allPorts, "allowGlobalAccess?", backendService, description, "ipAddress?", ipCollection, ipProtocol, ipVersion,
     isMirroringCollector, loadBalancingScheme, network, networkTier, noAutomateDnsZone, portRange, ports, project,
     region, serviceDirectoryRegistrations.namespace, serviceDirectoryRegistrations.service, serviceLabel,
     sourceIpRanges, subnetwork, "target?"]
  GlobalAddress: [address, addressType, description, ipVersion, network, prefixLength, project, purpose]
  GlobalForwardingRule:
    [description, "ipAddress?", ipProtocol, ipVersion, metadataFilters, network, networkTier, noAutomateDnsZone,
     portRange, project, serviceDirectoryRegistrations.namespace, serviceDirectoryRegistrations.serviceDirectoryRegion,
     sourceIpRanges, subnetwork]
  HealthCheck: [project]
  Instance:
    [advancedMachineFeatures.enableUefiNetworking, "attachedDisk.forceAttach?", bootDisk.deviceName,
     bootDisk.diskEncryptionServiceAccount, "bootDisk.forceAttach?", bootDisk.guestOsFeatures,
     bootDisk.initializeParams.architecture, bootDisk.initializeParams.enableConfidentialCompute,
     "bootDisk.initializeParams.image?", bootDisk.initializeParams.provisionedIops,
     bootDisk.initializeParams.provisionedThroughput, bootDisk.initializeParams.replicaZones,
     bootDisk.initializeParams.resourceManagerTags, bootDisk.initializeParams.resourcePolicies,
     bootDisk.initializeParams.snapshot, bootDisk.initializeParams.sourceImageEncryptionKey.kmsKeySelfLink,
     bootDisk.initializeParams.sourceImageEncryptionKey.kmsKeyServiceAccount,
     bootDisk.initializeParams.sourceSnapshotEncryptionKey.kmsKeySelfLink,
     bootDisk.initializeParams.sourceSnapshotEncryptionKey.kmsKeyServiceAccount, bootDisk.initializeParams.storagePool,
     bootDisk.initializeParams.type, bootDisk.kmsKeySelfLink, bootDisk.mode, bootDisk.source, guestAccelerator.count,
     guestAccelerator.type, hostname, instanceEncryptionKey.kmsKeySelfLink, instanceEncryptionKey.kmsKeyServiceAccount,
     keyRevocationActionType, "metadataStartupScript?", "networkInterface.ipv6AccessConfig.externalIpv6?",
     "networkInterface.ipv6AccessConfig.externalIpv6PrefixLength?", "networkInterface.ipv6AccessConfig.name?",
     networkInterface.networkAttachment, "networkInterface.networkIp?", networkInterface.nicType,
     networkInterface.queueCount, networkInterface.vlan, networkPerformanceConfig.totalEgressBandwidthTier, project,
     reservationAffinity, scheduling.localSsdRecoveryTimeout.nanos, scheduling.localSsdRecoveryTimeout.seconds,
     scheduling.maxRunDuration.nanos, scheduling.maxRunDuration.seconds,
     scheduling.onInstanceStopAction.discardLocalSsd, scheduling.preemptible, scheduling.provisioningModel,
     scheduling.terminationTime, scratchDisk.size, zone]
  ManagedSSLCertificate: [description, managed.domains, project, type]
  Network: [autoCreateSubnetworks, description, internalIpv6Range, networkProfile, params.resourceManagerTags, project]
  NetworkPeering: [exportSubnetRoutesWithPublicIp, importSubnetRoutesWithPublicIp, network, peerNetwork]
  Route:
    [description, destRange, network, nextHopGateway, "nextHopIlb?", nextHopInstance, nextHopInstanceZone, nextHopIp,
     nextHopVpnTunnel, params.resourceManagerTags, priority, project, tags]
  Router: [encryptedInterconnectRouter, network, project, region]
  RouterNAT: [endpointTypes, initialNatIps, project, region, router, type]
  SecurityPolicy: [project, "type?"]
  Subnetwork:
    [description, externalIpv6Prefix, internalIpv6Prefix, "ipCidrRange?", network, params.resourceManagerTags, project,
     region, reservedInternalRange, resolveSubnetMask]
  TargetHTTPProxy: [description, httpKeepAliveTimeoutSec, project, proxyBind]
  TargetHTTPSProxy: [description, httpKeepAliveTimeoutSec, project, proxyBind, tlsEarlyData]
  URLMap: [project]

container.gcp.upbound.io:
  Cluster:
    [clusterAutoscaling.autoProvisioningDefaults.bootDiskKmsKey, clusterIpv4Cidr,
     "confidentialNodes.confidentialInstanceType?", confidentialNodes.enabled, datapathProvider,
     dataplaneOptimizationMode, defaultMaxPodsPerNode, description, "dnsConfig.additiveVpcScopeDnsDomain?",
     enableAutopilot, "enableFqdnNetworkPolicy?", "enableK8SBetaApis.enabledApis?", enableKubernetesAlpha,
     "enableL4IlbSubsetting?", enableTpu, initialNodeCount, "ipAllocationPolicy.clusterIpv4CidrBlock?",
     ipAllocationPolicy.clusterSecondaryRangeName, "ipAllocationPolicy.servicesIpv4CidrBlock?",
     ipAllocationPolicy.servicesSecondaryRangeName, location, masterAuth.clientCertificateConfig.issueClientCertificate,
     network, networkingMode, nodeConfig.advancedMachineFeatures.enableNestedVirtualization,
     nodeConfig.advancedMachineFeatures.threadsPerCore, nodeConfig.bootDiskKmsKey,
     "nodeConfig.confidentialNodes.confidentialInstanceType?", nodeConfig.enableConfidentialStorage,
     nodeConfig.ephemeralStorageLocalSsdConfig.dataCacheCount, nodeConfig.ephemeralStorageLocalSsdConfig.localSsdCount,
     nodeConfig.flexStart, nodeConfig.guestAccelerator, nodeConfig.hostMaintenancePolicy.maintenanceInterval,
     nodeConfig.localNvmeSsdBlockConfig.localSsdCount, nodeConfig.localSsdCount, nodeConfig.localSsdEncryptionMode,
     nodeConfig.maxRunDuration, nodeConfig.metadata, nodeConfig.minCpuPlatform, nodeConfig.nodeGroup,
     "nodeConfig.oauthScopes?", nodeConfig.preemptible, nodeConfig.reservationAffinity,
     nodeConfig.secondaryBootDisks.diskImage, nodeConfig.secondaryBootDisks.mode, nodeConfig.serviceAccount,
     nodeConfig.shieldedInstanceConfig.enableIntegrityMonitoring, nodeConfig.shieldedInstanceConfig.enableSecureBoot,
     nodeConfig.soleTenantConfig.nodeAffinity, nodeConfig.spot, "privateClusterConfig.masterIpv4CidrBlock?",
     "privateClusterConfig.privateEndpointSubnetwork?", project, subnetwork, "userManagedKeysConfig.aggregationCa?",
     "userManagedKeysConfig.clusterCa?", "userManagedKeysConfig.etcdApiCa?", "userManagedKeysConfig.etcdPeerCa?"]
  NodePool:
    [cluster, location, maxPodsPerNode, networkConfig.acceleratorNetworkProfile,
     networkConfig.additionalNodeNetworkConfigs.network, networkConfig.additionalNodeNetworkConfigs.subnetwork,
     networkConfig.additionalPodNetworkConfigs, networkConfig.createPodRange, "networkConfig.podIpv4CidrBlock?",
     networkConfig.podRange, networkConfig.subnetwork, nodeConfig.advancedMachineFeatures.enableNestedVirtualization,
     nodeConfig.advancedMachineFeatures.threadsPerCore, nodeConfig.bootDiskKmsKey,
     "nodeConfig.confidentialNodes.confidentialInstanceType?", nodeConfig.enableConfidentialStorage,
     nodeConfig.ephemeralStorageLocalSsdConfig.dataCacheCount, nodeConfig.ephemeralStorageLocalSsdConfig.localSsdCount,
     nodeConfig.flexStart, nodeConfig.guestAccelerator, nodeConfig.hostMaintenancePolicy.maintenanceInterval,
     nodeConfig.localNvmeSsdBlockConfig.localSsdCount, nodeConfig.localSsdCount, nodeConfig.localSsdEncryptionMode,
     nodeConfig.maxRunDuration, nodeConfig.metadata, nodeConfig.minCpuPlatform, nodeConfig.nodeGroup,
     nodeConfig.oauthScopes, nodeConfig.preemptible, nodeConfig.reservationAffinity,
     nodeConfig.secondaryBootDisks.diskImage, nodeConfig.secondaryBootDisks.mode, nodeConfig.serviceAccount,
     nodeConfig.shieldedInstanceConfig.enableIntegrityMonitoring, nodeConfig.shieldedInstanceConfig.enableSecureBoot,
     nodeConfig.soleTenantConfig.nodeAffinity, nodeConfig.spot, placementPolicy.policyName, project,
     queuedProvisioning.enabled]

dns.gcp.upbound.io:
  ManagedZone: [dnsName, project, visibility]
  Policy: [dns64Config.scope.allQueries, project]
  RecordSet: [managedZone, name, project, routingPolicy.healthCheck]

iam.gcp.upbound.io:
  WorkloadIdentityPool: [project]
  WorkloadIdentityPoolProvider: [project, workloadIdentityPoolId]

kms.gcp.upbound.io:
  CryptoKey: [cryptoKeyBackend, destroyScheduledDuration, importOnly, keyRing, purpose, versionTemplate.protectionLevel]
  CryptoKeyIAMMember: [condition, cryptoKeyId, member, role]
  KeyRing: [location, project]

pubsub.gcp.upbound.io:
  Schema: [project]
  Subscription: [enableMessageOrdering, filter, project, tags, topic]
  SubscriptionIAMMember: [condition, member, project, role, subscription]
  Topic: [project, tags]
  TopicIAMMember: [condition, member, project, role, topic]

redis.gcp.upbound.io:
  Cluster: [authorizationMode, gcsSource.uris, managedBackupSource.backup, project, region, transitEncryptionMode]
  Instance:
    [alternativeLocationId, authorizedNetwork, connectMode, customerManagedKey, locationId, project, "redisVersion?",
     region, reservedIpRange, tier, transitEncryptionMode]

secretmanager.gcp.upbound.io:
  Secret: [project, "replication.auto?", replication.userManaged.replicas.location, tags]
  SecretIAMMember: [condition, member, project, role, secretId]
  SecretVersion: [isSecretDataBase64, project, secret]

servicenetworking.gcp.upbound.io:
  Connection: [network, service]

spanner.gcp.upbound.io:
  Database: [databaseDialect, "ddl?", encryptionConfig.kmsKeyName, "encryptionConfig.kmsKeyNames?", instance, project]
  DatabaseIAMMember: [condition, database, instance, member, project, role]
  Instance: [config, project]

sql.gcp.upbound.io:
  Database: [instance, project]
  DatabaseInstance:
    [encryptionKeyName, "masterInstanceName?", project, region, replicaConfiguration.caCertificate,
     "replicaConfiguration.cascadableReplica?", replicaConfiguration.clientCertificate, replicaConfiguration.clientKey,
     replicaConfiguration.connectRetryInterval, replicaConfiguration.dumpFilePath, replicaConfiguration.failoverTarget,
     replicaConfiguration.masterHeartbeatPeriod, replicaConfiguration.sslCipher, replicaConfiguration.username,
     replicaConfiguration.verifyServerCertificate, "settings.autoUpgradeEnabled?", settings.collation,
     "settings.diskSize?", settings.diskType, "settings.ipConfiguration.privateNetwork?"]
  User: [host, instance, project, type]

storage.gcp.upbound.io:
  Bucket:
    [customPlacementConfig.dataLocations, enableObjectRetention, hierarchicalNamespace.enabled, location, project,
     "retentionPolicy.isLocked?"]
  BucketIAMMember: [bucket, condition, member, role]
  BucketObject:
    [bucket, cacheControl, contentDisposition, contentEncoding, contentLanguage, contentType,
     customerEncryption.encryptionAlgorithm, forceEmptyContentType, kmsKeyName, metadata, name, source, storageClass]
  HMACKey: [project, serviceAccountEmail]
