# The fields of Kubernetes' and Crossplane's own kinds that the API server refuses to update.
#
# By group and kind. An empty list means that the kind has no such field. A path starts at the top of the manifest,
# passes through lists, and covers everything below it. Of a pod's fields, only the common ones are listed.
#
# A plain path is refused whenever one value gives way to another. Setting or dropping the field may change nothing,
# since the server fills in defaults and allocates values. A path that ends in `?` is refused only for some values or
# states, or only by some releases. A Job that is suspended, for one, accepts changes to where its pods run.
#
# Sources, all Apache-2.0: Kubernetes 1.34.4, compared with 1.37.3; apiextensions-apiserver 0.35.0; Crossplane 1.20,
# 2.0 and 2.4, whose CRDs have had such rules since 1.17.
#
# To refresh, read the `Validate...Update` functions in Kubernetes' pkg/apis/*/validation, the `Immutable` calls in its
# generated validations, and the rules with `oldSelf` in Crossplane's CRDs.

"":
  PersistentVolume:
    [spec.awsElasticBlockStore, spec.azureDisk, spec.azureFile, spec.cephfs, spec.cinder,
     "spec.csi.controllerExpandSecretRef?", spec.csi.controllerPublishSecretRef, spec.csi.driver, spec.csi.fsType,
     spec.csi.nodeExpandSecretRef, spec.csi.nodePublishSecretRef, spec.csi.nodeStageSecretRef, spec.csi.readOnly,
     spec.csi.volumeAttributes, spec.csi.volumeHandle, spec.fc, spec.flexVolume, spec.flocker, spec.gcePersistentDisk,
     spec.glusterfs, spec.hostPath, spec.iscsi, spec.local, spec.nfs, "spec.nodeAffinity?", spec.photonPersistentDisk,
     spec.portworxVolume, spec.quobyte, spec.rbd, spec.scaleIO, spec.storageos, spec.volumeMode, spec.vsphereVolume]
  PersistentVolumeClaim:
    [spec.accessModes, spec.dataSource, spec.dataSourceRef, spec.resources.limits, spec.selector, spec.storageClassName,
     "spec.volumeAttributesClassName?", spec.volumeMode, spec.volumeName]
  Pod:
    ["spec.affinity.nodeAffinity?", spec.affinity.podAffinity, spec.affinity.podAntiAffinity,
     spec.automountServiceAccountToken, spec.containers.args, spec.containers.command, spec.containers.env,
     spec.containers.envFrom, spec.containers.imagePullPolicy, spec.containers.name, spec.containers.ports,
     "spec.containers.resources?", spec.containers.securityContext, spec.containers.volumeMounts,
     spec.containers.workingDir, spec.dnsConfig, spec.dnsPolicy, spec.hostAliases, spec.hostNetwork,
     spec.imagePullSecrets, spec.initContainers.args, spec.initContainers.command, spec.initContainers.env,
     spec.initContainers.envFrom, spec.initContainers.imagePullPolicy, spec.initContainers.name,
     spec.initContainers.ports, "spec.initContainers.resources?", spec.initContainers.securityContext,
     spec.initContainers.volumeMounts, spec.initContainers.workingDir, "spec.nodeSelector?", spec.priorityClassName,
     spec.restartPolicy, spec.runtimeClassName, "spec.schedulingGates?", spec.securityContext, spec.serviceAccountName,
     "spec.tolerations?", spec.topologySpreadConstraints, spec.volumes]
  ResourceQuota: [spec.scopes]
  Secret: [type]
  Service: [spec.clusterIP, "spec.clusterIPs?", spec.healthCheckNodePort, "spec.ipFamilies?", spec.loadBalancerClass]

apiextensions.crossplane.io:
  CompositeResourceDefinition:
    ["spec.claimNames.categories?", spec.claimNames.kind, "spec.claimNames.listKind?", spec.claimNames.plural,
     "spec.claimNames.shortNames?", "spec.claimNames.singular?", spec.enforcedCompositionRef, spec.group,
     "spec.names.categories?", spec.names.kind, "spec.names.listKind?", spec.names.plural, "spec.names.shortNames?",
     "spec.names.singular?", spec.scope]
  Composition: [spec.compositeTypeRef]
  CompositionRevision: [spec.compositeTypeRef]
  ManagedResourceDefinition: [spec.group, spec.names, spec.scope, "spec.state?"]

apiextensions.k8s.io:
  CustomResourceDefinition: [spec.group, spec.names.kind, spec.names.plural, spec.scope]

apps:
  DaemonSet: [spec.selector]
  Deployment: [spec.selector]
  ReplicaSet: [spec.selector]
  StatefulSet: [spec.podManagementPolicy, spec.selector, spec.serviceName, spec.volumeClaimTemplates]

batch:
  CronJob: []
  Job:
    [spec.backoffLimitPerIndex, spec.completionMode, "spec.completions?", spec.managedBy, spec.podFailurePolicy,
     spec.selector, spec.successPolicy, "spec.template.metadata.annotations?", "spec.template.metadata.labels?",
     "spec.template.spec.affinity.nodeAffinity?", spec.template.spec.affinity.podAffinity,
     spec.template.spec.affinity.podAntiAffinity, spec.template.spec.automountServiceAccountToken,
     spec.template.spec.containers.args, spec.template.spec.containers.command, spec.template.spec.containers.env,
     spec.template.spec.containers.envFrom, spec.template.spec.containers.image,
     spec.template.spec.containers.imagePullPolicy, spec.template.spec.containers.name,
     spec.template.spec.containers.ports, "spec.template.spec.containers.resources?",
     spec.template.spec.containers.securityContext, spec.template.spec.containers.volumeMounts,
     spec.template.spec.containers.workingDir, spec.template.spec.dnsConfig, spec.template.spec.dnsPolicy,
     spec.template.spec.hostAliases, spec.template.spec.hostNetwork, spec.template.spec.imagePullSecrets,
     spec.template.spec.initContainers.args, spec.template.spec.initContainers.command,
     spec.template.spec.initContainers.env, spec.template.spec.initContainers.envFrom,
     spec.template.spec.initContainers.image, spec.template.spec.initContainers.imagePullPolicy,
     spec.template.spec.initContainers.name, spec.template.spec.initContainers.ports,
     "spec.template.spec.initContainers.resources?", spec.template.spec.initContainers.securityContext,
     spec.template.spec.initContainers.volumeMounts, spec.template.spec.initContainers.workingDir,
     "spec.template.spec.nodeSelector?", spec.template.spec.priorityClassName, spec.template.spec.restartPolicy,
     spec.template.spec.runtimeClassName, "spec.template.spec.schedulingGates?", spec.template.spec.securityContext,
     spec.template.spec.serviceAccountName, "spec.template.spec.tolerations?",
     spec.template.spec.topologySpreadConstraints, spec.template.spec.volumes]

discovery.k8s.io:
  EndpointSlice: [addressType]

networking.k8s.io:
  IngressClass: [spec.controller]
  IPAddress: [spec.parentRef]
  ServiceCIDR: ["spec.cidrs?"]

node.k8s.io:
  RuntimeClass: [handler]

ops.crossplane.io:
  WatchOperation: [spec.watch.apiVersion, spec.watch.kind]

rbac.authorization.k8s.io:
  ClusterRoleBinding: [roleRef]
  RoleBinding: [roleRef]

resource.k8s.io:
  ResourceClaim: [spec]
  ResourceClaimTemplate: [spec]

scheduling.k8s.io:
  PriorityClass: [preemptionPolicy, value]

storage.k8s.io:
  CSIDriver: [spec.attachRequired, spec.volumeLifecycleModes]
  CSIStorageCapacity: [nodeTopology, storageClassName]
  StorageClass: [parameters, provisioner, reclaimPolicy, volumeBindingMode]
  VolumeAttachment: [spec]
  VolumeAttributesClass: [driverName, parameters]
