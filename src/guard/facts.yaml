# What the guard knows about the world. Most lists name what is harmless, so that anything unknown counts as a risk.

# Charts and remote bases that install neither cloud resources nor volumes, unless their values ask for it.
statelessPackages: [argo-cd, cert-manager, crossplane, external-secrets, traefik, universal-crossplane]
# The keys by which their values do, or can.
volumeValues: [extraManifests, extraObjects, persistence, persistentVolume, pvc]

# Composition functions that compose nothing themselves, by the end of their name.
functionsWithoutResources:
  - function-auto-ready
  - function-cel-filter
  - function-environment-configs
  - function-extra-resources
  - function-sequencer
  - function-status-transformer
  - function-tag-manager

# Kinds whose deletion deletes stored data, as KIND or KIND.GROUP.
volumeKinds:
  - PersistentVolume
  - PersistentVolumeClaim
  - VolumeSnapshot.snapshot.storage.k8s.io
  - VolumeSnapshotContent.snapshot.storage.k8s.io
  - VolumeGroupSnapshot.groupsnapshot.storage.k8s.io
  - VolumeGroupSnapshotContent.groupsnapshot.storage.k8s.io
  - Bucket.objectstorage.k8s.io
  - BucketClaim.objectstorage.k8s.io
  - Cluster.postgresql.cnpg.io
  - Elasticsearch.elasticsearch.k8s.elastic.co
  - PostgresCluster.postgres-operator.crunchydata.com
  - postgresql.acid.zalan.do

# Where a workload asks for a volume for each pod: a StatefulSet, and the kinds of the Prometheus operator.
claimTemplateFields: [spec.volumeClaimTemplates, spec.storage.volumeClaimTemplate]

# The fields of a volume or of such a workload whose change deletes no data. Fewer `replicas` are judged apart.
runtimeFields: [image, imageName, minReadySeconds, replicas, resources, template, updateStrategy]

# API groups, with those below them, in which other operators declare cloud resources.
cloudGroups: [azure.com, cluster.x-k8s.io, cnrm.cloud.google.com, services.k8s.aws]

# The kinds, by API group, whose objects can be deleted and applied again with nothing lost.
statelessKinds:
  "": [ConfigMap, Endpoints, LimitRange, Pod, ReplicationController, ResourceQuota, Secret, Service, ServiceAccount]
  admissionregistration.k8s.io:
    - MutatingWebhookConfiguration
    - ValidatingAdmissionPolicy
    - ValidatingAdmissionPolicyBinding
    - ValidatingWebhookConfiguration
  apiextensions.crossplane.io: [EnvironmentConfig]
  apiextensions.k8s.io: [CustomResourceDefinition] # Its objects are judged apart.
  apiregistration.k8s.io: [APIService]
  apps: [DaemonSet, Deployment, ReplicaSet, StatefulSet]
  argoproj.io: [AnalysisTemplate, AppProject, Application, ApplicationSet, CronWorkflow, Rollout, WorkflowTemplate]
  autoscaling: [HorizontalPodAutoscaler]
  autoscaling.k8s.io: [VerticalPodAutoscaler]
  batch: [CronJob, Job]
  bitnami.com: [SealedSecret]
  cert-manager.io: [Certificate, ClusterIssuer, Issuer]
  cilium.io: [CiliumClusterwideNetworkPolicy, CiliumNetworkPolicy]
  external-secrets.io: [ClusterExternalSecret, ClusterSecretStore, ExternalSecret, SecretStore]
  gateway.networking.k8s.io: [GRPCRoute, HTTPRoute, ReferenceGrant, TCPRoute, TLSRoute, UDPRoute]
  keda.sh: [ScaledJob, ScaledObject, TriggerAuthentication]
  monitoring.coreos.com: [AlertmanagerConfig, PodMonitor, Probe, PrometheusRule, ServiceMonitor]
  networking.istio.io: [DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService]
  networking.k8s.io: [Ingress, IngressClass, NetworkPolicy]
  pkg.crossplane.io: [ControllerConfig, DeploymentRuntimeConfig, ImageConfig]
  policy: [PodDisruptionBudget]
  rbac.authorization.k8s.io: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  scheduling.k8s.io: [PriorityClass]
  security.istio.io: [AuthorizationPolicy, PeerAuthentication, RequestAuthentication]
  storage.k8s.io: [StorageClass]
  traefik.io: [IngressRoute, IngressRouteTCP, Middleware, ServersTransport, TLSOption, TLSStore]

# The fields of a resource whose change neither moves it nor replaces it.
descriptiveFields: [deletionPolicy, description, forProvider, labels, managementPolicies, providerConfigRef, tags]

# The fields by which a provider looks a resource up, beside its external name.
locatingFields: [entrypoint, identifier, location, project, region, resourceGroupName, resourceGroupNameRef, zone]

# The fields of a cloud's ProviderConfig that only say how it signs in. The account that they lead to is compared apart.
signInFields: [assumeRoleChain, clientID, credentials, oidcTokenFilePath, projectID, subscriptionID, tenantID]

terraform:
  # Backend settings that cannot lead to another state: locking, encryption at rest, retries, and credentials.
  # The name of a bucket or of a storage account means the same to whoever signs in.
  harmlessBackendSettings:
    - acl
    - dynamodb_endpoint
    - dynamodb_table
    - encrypt
    - gzip
    - kms_encryption_key
    - kms_key_id
    - lock
    - lock_address
    - lock_method
    - max_retries
    - retry_max
    - retry_mode
    - retry_wait_max
    - retry_wait_min
    - skip_credentials_validation
    - skip_metadata_api_check
    - skip_region_validation
    - snapshot
    - unlock_address
    - unlock_method
    - use_lockfile
    - access_key
    - access_token
    - client_certificate_password
    - client_id
    - client_private_key_pem
    - client_secret
    - credentials
    - http_auth
    - oidc_token
    - oidc_token_file_path
    - password
    - profile
    - sas_token
    - secret_key
    - shared_credentials_file
    - shared_credentials_files
    - subscription_id
    - tenant_id
    - token
    - use_azuread_auth
    - use_msi
    - use_oidc
  # The settings of a provider block that say where a resource without a region of its own is.
  locatingSettings: [region, zone]
  # Those that only say how it signs in. The account that they lead to is compared apart.
  signInSettings:
    - assume_role
    - assume_role_with_web_identity
    - client_id
    - client_secret
    - credentials
    - impersonate_service_account
    - oidc_token_file_path
    - profile
    - project
    - shared_credentials_files
    - subscription_id
    - tenant_id
    - use_msi
    - use_oidc
