# The fields of Azure managed resources that only a replacement could change, which the provider refuses to do.
# For its kinds, this file takes precedence over what the descriptions in the CRDs say.
#
# By cluster-scoped group, which stands for its `.m.` twin too, and kind. An empty list means that the kind has no
# such field. A path starts below `spec.forProvider`, passes through lists, and covers everything below it.
#
# A plain path is refused whenever one value gives way to another. Setting or dropping the field may change nothing,
# as may another spelling of the same value (case, the order of a set, spaces in a location).
# A path that ends in `?` is refused only for some values, or only by some of the releases below.
#
# Sources: terraform-provider-azurerm 4.80.0, compared with 3.117.1 and 5.2.0 (MPL-2.0); provider-upjet-azure v2.7.0
# (Apache-2.0).
#
# To refresh, read each resource at the release that the provider's Makefile pins: `ForceNew` and `RequiresReplace` in
# its schema, the conditions in `CustomizeDiff` and `DiffSuppressFunc`, and what the provider's config/ overrides.
# A forcing block counts only for its forcing fields. Every path must exist in the provider's newest CRDs.

authorization.azure.upbound.io:
  RoleAssignment:
    ["condition?", "conditionVersion?", delegatedManagedIdentityResourceId, "description?", name, principalId,
     principalType, roleDefinitionId, roleDefinitionName, scope]
  RoleDefinition: [roleDefinitionId, scope]

azure.upbound.io:
  ResourceGroup: [location]

cache.azure.upbound.io:
  RedisCache: [location, privateStaticIpAddress, resourceGroupName, "skuName?", subnetId, zones]

compute.azure.upbound.io:
  LinuxVirtualMachine:
    [adminSshKey.publicKey, adminSshKey.username, adminUsername, availabilitySetId, computerName,
     disablePasswordAuthentication, edgeZone, evictionPolicy, location, osDisk.diffDiskSettings.option,
     osDisk.diffDiskSettings.placement, osDisk.name, osDisk.secureVmDiskEncryptionSetId, osDisk.securityEncryptionType,
     "osDisk.storageAccountType?", osManagedDiskId, plan, platformFaultDomain, priority, provisionVmAgent,
     resourceGroupName, secureBootEnabled, sourceImageId, sourceImageReference, vtpmEnabled, zone]
  ManagedDisk:
    [createOption, edgeZone, "encryptionSettings?", galleryImageReferenceId, hyperVGeneration, imageReferenceId,
     location, logicalSectorSize, performancePlusEnabled, resourceGroupName, secureVmDiskEncryptionSetId, securityType,
     sourceResourceId, sourceUri, storageAccountId, trustedLaunchEnabled, uploadSizeBytes, zone]

containerregistry.azure.upbound.io:
  Registry: [location, resourceGroupName, zoneRedundancyEnabled]

containerservice.azure.upbound.io:
  KubernetesCluster:
    ["apiServerAccessProfile.subnetId?", defaultNodePool.capacityReservationGroupId, defaultNodePool.gpuDriver,
     defaultNodePool.gpuInstance, defaultNodePool.hostGroupId, "defaultNodePool.name?",
     defaultNodePool.nodeNetworkProfile.nodePublicIpTags, defaultNodePool.nodePublicIpPrefixId,
     defaultNodePool.proximityPlacementGroupId, defaultNodePool.type,
     "defaultNodePool.upgradeSettings.drainTimeoutInMinutes?",
     "defaultNodePool.upgradeSettings.undrainableNodeBehavior?", diskEncryptionSetId, dnsPrefix,
     dnsPrefixPrivateCluster, edgeZone, kubeletIdentity, linuxProfile.adminUsername, "linuxProfile.sshKey.keyData?",
     location, networkProfile.dnsServiceIp, networkProfile.ipVersions, networkProfile.loadBalancerSku,
     "networkProfile.networkDataPlane?", networkProfile.networkMode, "networkProfile.networkPlugin?",
     "networkProfile.networkPluginMode?", "networkProfile.networkPolicy?", "networkProfile.podCidr?",
     "networkProfile.podCidrs?", networkProfile.serviceCidr, networkProfile.serviceCidrs, nodeResourceGroup,
     "oidcIssuerEnabled?", privateClusterEnabled, privateDnsZoneId, resourceGroupName, roleBasedAccessControlEnabled,
     "servicePrincipal.clientId?", windowsProfile.adminUsername, "windowsProfile.gmsa?"]
  KubernetesClusterNodePool:
    [capacityReservationGroupId, evictionPolicy, gpuDriver, gpuInstance, hostGroupId, kubernetesClusterId,
     nodeNetworkProfile.nodePublicIpTags, nodePublicIpPrefixId, "osSku?", osType, priority, proximityPlacementGroupId,
     spotMaxPrice, "upgradeSettings.drainTimeoutInMinutes?", "upgradeSettings.undrainableNodeBehavior?",
     windowsProfile.outboundNatEnabled]

cosmosdb.azure.upbound.io:
  Account:
    ["analyticalStorageEnabled?", "backup.type?", "capabilities?", createMode, "freeTierEnabled?", keyVaultKeyId, kind,
     location, managedHsmKeyId, resourceGroupName, restore.database.collectionNames, restore.database.name,
     restore.gremlinDatabase.graphNames, restore.gremlinDatabase.name, restore.restoreTimestampInUtc,
     restore.sourceCosmosdbAccountId, restore.tablesToRestore]
  SQLContainer:
    [accountName, "analyticalStorageTtl?", databaseName, partitionKeyKind, partitionKeyPaths, "partitionKeyVersion?",
     resourceGroupName, uniqueKey.paths]
  SQLDatabase: [accountName, resourceGroupName]

dbformysql.azure.upbound.io:
  FlexibleDatabase: [charset, collation, resourceGroupName, serverName]
  FlexibleServer:
    [administratorLogin, createMode, delegatedSubnetId, geoRedundantBackupEnabled, location,
     pointInTimeRestoreTimeInUtc, privateDnsZoneId, resourceGroupName, sourceServerId, "storage.sizeGb?"]

dbforpostgresql.azure.upbound.io:
  FlexibleServer:
    ["administratorLogin?", cluster.defaultDatabaseName, "cluster.size?", delegatedSubnetId, geoRedundantBackupEnabled,
     "identity.type?", location, pointInTimeRestoreTimeInUtc, resourceGroupName, sourceServerId, "storageMb?",
     "version?"]
  FlexibleServerConfiguration: [name, serverId]
  FlexibleServerDatabase: [charset, collation, serverId]
  FlexibleServerFirewallRule: [serverId]

eventhub.azure.upbound.io:
  EventHub: [retentionDescription.cleanupPolicy]
  EventHubNamespace: [dedicatedClusterId, location, resourceGroupName, "sku?"]

insights.azure.upbound.io:
  ApplicationInsights: [applicationType, location, resourceGroupName]

keyvault.azure.upbound.io:
  AccessPolicy: [applicationId, keyVaultId, objectId, tenantId]
  Key: [curve, "expirationDate?", keySize, keyType, keyVaultId, name, "releasePolicy.immutable?", "releasePolicy.json?"]
  Secret: [keyVaultId, name]
  Vault: [location, resourceGroupName]

managedidentity.azure.upbound.io:
  FederatedIdentityCredential: [parentId, userAssignedIdentityId]
  UserAssignedIdentity: [location, name, resourceGroupName]

network.azure.upbound.io:
  DNSARecord: [resourceGroupName, zoneName]
  DNSZone: [resourceGroupName]
  NATGateway: [location, resourceGroupName, "skuName?", "zones?"]
  NetworkInterface: [edgeZone, location, resourceGroupName]
  PrivateDNSZone: [resourceGroupName]
  PrivateDNSZoneVirtualNetworkLink: [privateDnsZoneName, resourceGroupName, virtualNetworkId]
  PrivateEndpoint:
    [customNetworkInterfaceName, ipConfiguration, location, privateServiceConnection.isManualConnection,
     privateServiceConnection.name, privateServiceConnection.privateConnectionResourceAlias,
     privateServiceConnection.privateConnectionResourceId, privateServiceConnection.subresourceNames, resourceGroupName,
     subnetId]
  PublicIP:
    ["domainNameLabelScope?", edgeZone, ipTags, ipVersion, location, publicIpPrefixId, resourceGroupName, sku, skuTier,
     zones]
  Route: [resourceGroupName, routeTableName]
  RouteTable: [location, resourceGroupName]
  SecurityGroup: [location, resourceGroupName]
  SecurityRule: [networkSecurityGroupName, resourceGroupName]
  Subnet: [resourceGroupName, virtualNetworkName]
  SubnetNetworkSecurityGroupAssociation: [networkSecurityGroupId, subnetId]
  VirtualNetwork: [edgeZone, location, resourceGroupName]
  VirtualNetworkPeering:
    [onlyIpv6PeeringEnabled, peerCompleteVirtualNetworksEnabled, remoteVirtualNetworkId, resourceGroupName,
     virtualNetworkName]

operationalinsights.azure.upbound.io:
  Workspace: [location, resourceGroupName, "sku?"]

servicebus.azure.upbound.io:
  Queue: [namespaceId, partitioningEnabled, requiresDuplicateDetection, requiresSession]
  ServiceBusNamespace:
    [customerManagedKey.infrastructureEncryptionEnabled, location, premiumMessagingPartitions, resourceGroupName,
     "sku?"]
  Subscription:
    [clientScopedSubscription.clientId, clientScopedSubscription.isClientScopedSubscriptionShareable, requiresSession,
     topicId]
  Topic: [namespaceId, partitioningEnabled, requiresDuplicateDetection]

sql.azure.upbound.io:
  MSSQLDatabase:
    [collation, createMode, creationSourceDatabaseId, "enclaveType?", ledgerEnabled, secondaryType, serverId,
     "skuName?"]
  MSSQLServer: [administratorLogin, location, resourceGroupName, version]

storage.azure.upbound.io:
  Account:
    ["accountKind?", "accountReplicationType?", accountTier, dnsEndpointType, edgeZone, "immutabilityPolicy.state?",
     infrastructureEncryptionEnabled, isHnsEnabled, "largeFileShareEnabled?", location, nfsv3Enabled,
     provisionedBillingModelVersion, queueEncryptionKeyType, resourceGroupName, tableEncryptionKeyType]
  Container: [defaultEncryptionScope, encryptionScopeOverrideEnabled, "storageAccountId?", "storageAccountName?"]
  Share: [enabledProtocol, "storageAccountId?", "storageAccountName?"]

web.azure.upbound.io:
  LinuxWebApp: [location, resourceGroupName]
  ServicePlan: [location, osType, resourceGroupName, "zoneBalancingEnabled?"]
