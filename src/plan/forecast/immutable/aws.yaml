# The fields of AWS managed resources that only a replacement could change, which the provider refuses to do.
#
# By cluster-scoped group, which stands for its `.m.` twin too, and kind. An empty list means that the kind has no
# such field. A path starts below `spec.forProvider`, passes through lists, and covers everything below it.
#
# A plain path is refused whenever one value gives way to another. Setting or dropping the field may change nothing,
# as may another spelling of the same value (case, the order of a set, equivalent JSON, a final dot).
# A path that ends in `?` is refused only for some values, or only by some of the releases below.
#
# Sources: terraform-provider-aws 6.34.0 in Upbound's fork, compared with 5.32 before its release (MPL-2.0);
# provider-upjet-aws v2.6.0 (Apache-2.0). `region` is left out.
#
# To refresh, read each resource at the release that the provider's Makefile pins: `ForceNew` and `RequiresReplace` in
# its schema, the conditions in `CustomizeDiff` and `DiffSuppressFunc`, and what the provider's config/ overrides.
# A forcing block counts only for its forcing fields. Every path must exist in the provider's newest CRDs.

acm.aws.upbound.io:
  Certificate:
    [certificateAuthorityArn, domainName, keyAlgorithm, subjectAlternativeNames, validationMethod,
     validationOption.domainName, validationOption.validationDomain]
  CertificateValidation: [certificateArn, validationRecordFqdns]

autoscaling.aws.upbound.io:
  AutoscalingGroup: [initialLifecycleHook]

cloudfront.aws.upbound.io:
  Distribution: [staging]
  OriginAccessControl: []

cloudwatch.aws.upbound.io:
  MetricAlarm: []

cloudwatchevents.aws.upbound.io:
  Rule: [eventBusName]
  Target: [eventBusName, rule, targetId]

cloudwatchlogs.aws.upbound.io:
  Group: [logGroupClass]
  MetricFilter: [logGroupName]
  Stream: [logGroupName, name]
  SubscriptionFilter: [destinationArn, logGroupName, name]

dynamodb.aws.upbound.io:
  Table:
    [hashKey, localSecondaryIndex, rangeKey, restoreDateTime, "restoreSourceName?", "restoreSourceTableArn?",
     restoreToLatestTime, "warmThroughput.readUnitsPerSecond?", "warmThroughput.writeUnitsPerSecond?"]

ec2.aws.upbound.io:
  EBSVolume: [availabilityZone, encrypted, kmsKeyId, multiAttachEnabled, outpostArn, snapshotId]
  EgressOnlyInternetGateway: [vpcId]
  EIP: [address, domain, ipamPoolId, networkBorderGroup, publicIpv4Pool]
  FlowLog:
    [deliverCrossAccountRole, destinationOptions, eniId, iamRoleArn, logDestination, logDestinationType, logFormat,
     maxAggregationInterval, regionalNatGatewayId, subnetId, trafficType, transitGatewayAttachmentId, transitGatewayId,
     vpcId]
  Instance:
    [ami, associatePublicIpAddress, availabilityZone, cpuOptions.amdSevSnp, ebsBlockDevice.deleteOnTermination,
     ebsBlockDevice.deviceName, ebsBlockDevice.encrypted, "ebsBlockDevice.iops?", ebsBlockDevice.kmsKeyId,
     ebsBlockDevice.snapshotId, "ebsBlockDevice.throughput?", ebsBlockDevice.volumeSize, ebsBlockDevice.volumeType,
     ebsOptimized, "enablePrimaryIpv6?", enclaveOptions.enabled, "ephemeralBlockDevice?", hibernation, hostId,
     instanceMarketOptions, "instanceType?", "ipv6Addresses?", keyName, launchTemplate.id, launchTemplate.name,
     "launchTemplate.version?", networkInterface.deleteOnTermination, networkInterface.deviceIndex,
     networkInterface.networkCardIndex, networkInterface.networkInterfaceId, placementGroup, placementGroupId,
     placementPartitionNumber, primaryNetworkInterface.networkInterfaceId, privateIp, rootBlockDevice.encrypted,
     rootBlockDevice.kmsKeyId, secondaryNetworkInterface, subnetId, tenancy, "userData?", "userDataBase64?"]
  InternetGateway: []
  KeyPair: [publicKey]
  LaunchTemplate: [name]
  MainRouteTableAssociation: []
  NATGateway:
    [allocationId, availabilityMode, "availabilityZoneAddress?", connectivityType, privateIp,
     "secondaryPrivateIpAddressCount?", subnetId, vpcId]
  NetworkACL: [vpcId]
  NetworkACLRule:
    [cidrBlock, egress, fromPort, icmpCode, icmpType, ipv6CidrBlock, networkAclId, protocol, ruleAction, ruleNumber,
     toPort]
  Route: [destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId, routeTableId]
  RouteTable: [vpcId]
  RouteTableAssociation: [gatewayId, subnetId]
  SecurityGroup: [description, name, vpcId]
  SecurityGroupEgressRule: ["cidrIpv4?", "cidrIpv6?", "prefixListId?", "referencedSecurityGroupId?", securityGroupId]
  SecurityGroupIngressRule: ["cidrIpv4?", "cidrIpv6?", "prefixListId?", "referencedSecurityGroupId?", securityGroupId]
  SecurityGroupRule:
    [cidrBlocks, "fromPort?", ipv6CidrBlocks, prefixListIds, protocol, securityGroupId, self, sourceSecurityGroupId,
     "toPort?", type]
  Subnet:
    [availabilityZone, availabilityZoneId, cidrBlock, ipv4IpamPoolId, ipv4NetmaskLength, "ipv6CidrBlock?",
     ipv6IpamPoolId, ipv6Native, ipv6NetmaskLength, outpostArn, vpcId]
  TransitGateway: ["defaultRouteTableAssociation?", "defaultRouteTablePropagation?", multicastSupport]
  TransitGatewayVPCAttachment: [transitGatewayId, vpcId]
  VolumeAttachment: [deviceName, instanceId, volumeId]
  VPC: [cidrBlock, "instanceTenancy?", ipv4IpamPoolId, ipv4NetmaskLength]
  VPCEndpoint:
    [dnsOptions.privateDnsPreference, dnsOptions.privateDnsSpecifiedDomains, "privateDnsEnabled?",
     resourceConfigurationArn, serviceName, serviceNetworkArn, serviceRegion, vpcEndpointType, vpcId]
  VPCIPv4CidrBlockAssociation: [cidrBlock, ipv4IpamPoolId, ipv4NetmaskLength, vpcId]
  VPCPeeringConnection: [peerOwnerId, peerRegion, peerVpcId, vpcId]

ecr.aws.upbound.io:
  LifecyclePolicy: [policy, repository]
  Repository: [encryptionConfiguration.encryptionType, encryptionConfiguration.kmsKey]
  RepositoryPolicy: [repository]

ecs.aws.upbound.io:
  Cluster: []
  Service: [cluster, iamRole, launchType, schedulingStrategy]
  TaskDefinition:
    [containerDefinitions, cpu, enableFaultInjection, ephemeralStorage.sizeInGib, executionRoleArn, family, ipcMode,
     memory, networkMode, pidMode, placementConstraints.expression, placementConstraints.type, proxyConfiguration,
     requiresCompatibilities, runtimePlatform.cpuArchitecture, runtimePlatform.operatingSystemFamily, taskRoleArn,
     volume]

efs.aws.upbound.io:
  AccessPoint: [fileSystemId, posixUser, rootDirectory]
  FileSystem: [availabilityZoneName, creationToken, encrypted, kmsKeyId, performanceMode]
  MountTarget: [fileSystemId, ipAddress, ipAddressType, ipv6Address, subnetId]

eks.aws.upbound.io:
  AccessEntry: [clusterName, principalArn, type]
  AccessPolicyAssociation: [accessScope.namespaces, accessScope.type, clusterName, policyArn, principalArn]
  Addon: [addonName, clusterName]
  Cluster:
    [accessConfig.bootstrapClusterCreatorAdminPermissions, bootstrapSelfManagedAddons, "computeConfig.nodeRoleArn?",
     "encryptionConfig?", kubernetesNetworkConfig.ipFamily, kubernetesNetworkConfig.serviceIpv4Cidr,
     outpostConfig.controlPlaneInstanceType, outpostConfig.controlPlanePlacement.groupName, roleArn]
  FargateProfile: [clusterName, podExecutionRoleArn, selector.labels, selector.namespace, subnetIds]
  NodeGroup:
    [amiType, capacityType, clusterName, diskSize, instanceTypes, launchTemplate.id, launchTemplate.name, nodeRoleArn,
     remoteAccess.ec2SshKey, remoteAccess.sourceSecurityGroupIds, subnetIds]
  PodIdentityAssociation: [clusterName, namespace, serviceAccount]

elasticache.aws.upbound.io:
  Cluster:
    [availabilityZone, engine, "engineVersion?", networkType, "nodeType?", outpostMode, port, preferredOutpostArn,
     replicationGroupId, snapshotArns, snapshotName, subnetGroupName, transitEncryptionEnabled]
  ParameterGroup: [description, family, name]
  ReplicationGroup:
    [atRestEncryptionEnabled, dataTieringEnabled, "engine?", "engineVersion?", globalReplicationGroupId, kmsKeyId,
     networkType, "nodeGroupConfiguration?", port, "securityGroupNames?", snapshotArns, snapshotName, subnetGroupName,
     "transitEncryptionEnabled?"]
  SubnetGroup: []
  User: [userName]

elbv2.aws.upbound.io:
  LB:
    [customerOwnedIpv4Pool, internal, loadBalancerType, name, "secondaryIpsAutoAssignedPerSubnet?", "securityGroups?",
     "subnetMapping?", "subnets?"]
  LBListener: [loadBalancerArn]
  LBListenerRule: [listenerArn]
  LBTargetGroup:
    [ipAddressType, name, "port?", "protocol?", "protocolVersion?", targetControlPort, targetType, "vpcId?"]
  LBTargetGroupAttachment: [availabilityZone, port, quicServerId, targetGroupArn, targetId]

iam.aws.upbound.io:
  AccessKey: [pgpKey, user]
  Group: []
  GroupPolicyAttachment: [group, policyArn]
  InstanceProfile: [path]
  OpenIDConnectProvider: [url]
  Policy: [description, path]
  Role: [path]
  RolePolicy: [role]
  RolePolicyAttachment: [policyArn, role]
  User: []
  UserPolicyAttachment: [policyArn, user]

kms.aws.upbound.io:
  Alias: []
  Key: [customKeyStoreId, customerMasterKeySpec, keyUsage, multiRegion, xksKeyId]

lambda.aws.upbound.io:
  Alias: [functionName]
  EventSourceMapping:
    [amazonManagedKafkaEventSourceConfig, eventSourceArn, queues, selfManagedEventSource.endpoints,
     selfManagedKafkaEventSourceConfig, startingPosition, startingPositionTimestamp, topics]
  Function: ["durableConfig?", packageType]
  Permission:
    [action, eventSourceToken, functionName, functionUrlAuthType, invokedViaFunctionUrl, principal, principalOrgId,
     qualifier, sourceAccount, sourceArn, statementId, statementIdPrefix]

rds.aws.upbound.io:
  Cluster:
    [availabilityZones, clusterScalabilityType, databaseName, dbSubnetGroupName, dbSystemId, engine, engineMode,
     kmsKeyId, masterUsername, restoreToPointInTime.restoreToTime, restoreToPointInTime.restoreType,
     restoreToPointInTime.sourceClusterIdentifier, restoreToPointInTime.sourceClusterResourceId,
     restoreToPointInTime.useLatestRestorableTime, s3Import.bucketName, s3Import.bucketPrefix, s3Import.ingestionRole,
     s3Import.sourceEngine, s3Import.sourceEngineVersion, snapshotIdentifier, sourceRegion, storageEncrypted,
     "storageType?"]
  ClusterInstance: [availabilityZone, clusterIdentifier, customIamInstanceProfile, dbSubnetGroupName, engine]
  ClusterParameterGroup: [description, family]
  Instance:
    [availabilityZone, backupTarget, characterSetName, customIamInstanceProfile, dbName, engine, kmsKeyId,
     ncharCharacterSetName, s3Import, snapshotIdentifier, storageEncrypted, timezone, username]
  ParameterGroup: [description, family]
  SubnetGroup: []

route53.aws.upbound.io:
  Record: [name, "type?", zoneId]
  Zone: [delegationSetId, name]

s3.aws.upbound.io:
  Bucket: [objectLockEnabled]
  BucketACL: [bucket, "expectedBucketOwner?"]
  BucketCorsConfiguration: [bucket, "expectedBucketOwner?"]
  BucketLifecycleConfiguration: [bucket, "expectedBucketOwner?"]
  BucketLogging: [bucket, "expectedBucketOwner?"]
  BucketNotification: [bucket]
  BucketOwnershipControls: [bucket]
  BucketPolicy: [bucket]
  BucketPublicAccessBlock: [bucket]
  BucketServerSideEncryptionConfiguration: [bucket, "expectedBucketOwner?"]
  BucketVersioning: [bucket, "expectedBucketOwner?"]
  BucketWebsiteConfiguration: [bucket, "expectedBucketOwner?"]
  Object: [bucket, key]

secretsmanager.aws.upbound.io:
  Secret: [name]
  SecretVersion: [secretId, secretStringWoVersion]

sns.aws.upbound.io:
  Topic: [fifoTopic]
  TopicPolicy: [arn]
  TopicSubscription: [endpoint, protocol, topicArn]

sqs.aws.upbound.io:
  Queue: [fifoQueue, name]
  QueuePolicy: [queueUrl]

ssm.aws.upbound.io:
  Parameter: ["dataType?", "tier?"]
