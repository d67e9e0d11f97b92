# What the guard knows about the world. Most lists name what is harmless, so that anything unknown counts as a risk.

# Charts and remote bases that install neither cloud resources nor volumes, unless their values ask for it.
statelessPackages: [argo-cd, cert-manager, crossplane, external-secrets, traefik, universal-crossplane]
# The keys by which their values do, or can.
volumeValues:
  - extraDeploy
  - extraManifests
  - extraObjects
  - persistence
  - persistentVolume
  - persistentVolumeClaim
  - pvc
  - volumeClaimTemplate
  - volumeClaimTemplates

# What Helm reads of a chart beside its values, unless a template uses `.Files`.
chartParts: [.helmignore, Chart.lock, Chart.yaml, charts, crds, requirements.lock, requirements.yaml, templates]
# The folders of a chart from which Helm makes objects.
chartFolders: [charts, crds, templates]

# The lists of a kustomization whose local entries the inventory follows.
resourceLists: [bases, resources]
# The fields by which a kustomization can copy a value out of one of its resources.
copyingFields: [replacements, transformers, vars]

# JSON pointers to where an object, an Application and an ApplicationSet have sync options.
syncOptionPointers:
  - /metadata/annotations/argocd.argoproj.io~1sync-options
  - /spec/syncPolicy/syncOptions
  - /spec/template/metadata/annotations/argocd.argoproj.io~1sync-options
  - /spec/template/spec/syncPolicy/syncOptions

# Parts of the keys that say what an object is, where it goes, who syncs it and whether that prunes.
decisiveKeys:
  - allowEmpty
  - apiVersion
  - automated
  - enabled
  - exclude
  - finalizers
  - include
  - kind
  - name
  - path
  - prune
  - recurse
  - resources
  - server
  - syncOptions
  - values

# The endings of files whose content makes no object.
inertFiles: [.gif, .gitkeep, .ico, .jpeg, .jpg, .md, .pdf, .png, .svg, .webp, NOTES.txt]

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

# The stateless kinds that a resource can depend on all the same, if it or what it needs names them.
referencedKinds:
  - ConfigMap
  - Secret
  - ServiceAccount
  - ClusterSecretStore.external-secrets.io
  - ControllerConfig.pkg.crossplane.io
  - DeploymentRuntimeConfig.pkg.crossplane.io
  - EnvironmentConfig.apiextensions.crossplane.io
  - ExternalSecret.external-secrets.io
  - ImageConfig.pkg.crossplane.io
  - SealedSecret.bitnami.com
  - SecretStore.external-secrets.io
# The endings of the fields that name them.
referenceFields: [Ref, Refs, configMap, secret, secretName, serviceAccountName]

# The objects that say how Argo CD tracks, builds and prunes all others.
argocdSettings: [ConfigMap/argocd-cm, ConfigMap/argocd-cmd-params-cm]

# The kinds whose external name the cloud makes up. Any other may take it from the object's name.
kindsNamedByTheCloud:
  - BucketACL
  - BucketCorsConfiguration
  - BucketLifecycleConfiguration
  - BucketOwnershipControls
  - BucketPolicy
  - BucketPublicAccessBlock
  - BucketServerSideEncryptionConfiguration
  - BucketVersioning
  - EIP
  - InternetGateway
  - NATGateway
  - RolePolicyAttachment
  - RouteTable
  - RouteTableAssociation
  - SecurityGroup
  - SecurityGroupRule
  - VPC

# The settings of a resource whose change neither moves it nor replaces it.
descriptiveFields: &descriptive [description, labels, tags]

# The fields by which a provider looks a resource up, beside its external name.
locatingFields: [entrypoint, identifier, location, project, region, resourceGroupName, resourceGroupNameRef, zone]

# The fields of a cloud's ProviderConfig that only say how it authenticates. The account that they lead to is compared apart.
authFields: [assumeRoleChain, clientID, credentials, oidcTokenFilePath, projectID, subscriptionID, tenantID]

terraform:
  # Backend settings that cannot lead to another state: locking, encryption at rest, retries, and credentials.
  # The name of a bucket or of a storage account means the same to whoever authenticates.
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
  # Those that only say how it authenticates. The account that they lead to is compared apart.
  authSettings:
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
  # Those that say what goes without saying.
  defaultSettings: {profile: default}
  # The files of a config's `credentials` that lead to no account and set no variable.
  harmlessFiles: [.git-credentials]

# The fields whose change is harmless, or is judged by a rule of its own. Any other change gets a warning.
#
#   - key            the field and all below it
#   - +key           the same, but only where it is new
#   - key: [...]     some of the fields below it, or some items of a list by their `name`
#
# A key may end in `*`. Each sync option counts as a field, and so does each part of a package's name.
harmlessFields:
  everyObject:
    - apiVersion
    - status
    - metadata: &metadata
        - name
        - namespace
        - annotations:
            - argocd.argoproj.io/compare-options
            - argocd.argoproj.io/manifest-generate-paths
            - argocd.argoproj.io/sync-wave
            - kubernetes.io/description
            - link.argocd.argoproj.io/*
            - notifications.argoproj.io/*
            - argocd.argoproj.io/sync-options: &sync-options
                - +Delete=confirm
                - +Delete=false
                - +Prune=confirm
                - +Prune=false
                - ApplyOutOfSyncOnly=*
                - CreateNamespace=*
                - FailOnSharedResource=*
                - PruneLast=*
                - ServerSideApply=*
                - SkipDryRunOnMissingResource=*
                - Validate=*
  # Of every object but a composite, an EnvironmentConfig and a cluster's Secret.
  labels:
    - metadata: [labels]
  resource:
    - spec: [description, tags, forProvider: *descriptive]
  managedResource:
    - spec: [deletionPolicy, managementPolicies, providerConfigRef]
  # Also of a workload that claims volumes.
  volume:
    - spec: [image, imageName, minReadySeconds, replicas, resources, template, updateStrategy]

  # By KIND/NAME.
  kinds:
    - Application/*: &application
        - metadata: [finalizers, labels]
        - metadata: *metadata
        - spec:
            - destination
            - info
            - project
            - revisionHistoryLimit
            - source
            - sources
            - syncPolicy: [automated, retry, syncOptions: *sync-options]
    - ApplicationSet/*:
        - metadata: [labels]
        - spec: [generators, goTemplateOptions, templatePatch, syncPolicy: [+preserveResourcesOnDeletion], template: *application]
    - ProviderConfig/*: [spec]
    - ClusterProviderConfig/*: [spec]
    - Provider/*: &package
        - spec: [packagePullPolicy, packagePullSecrets, revisionHistoryLimit, skipDependencyResolution, package: [version]]
    - Function/*: *package
    - DeploymentRuntimeConfig/*:
        - spec:
            - deploymentTemplate:
                - spec:
                    - replicas
                    - template:
                        # These say who a pod is only on its ServiceAccount.
                        - metadata: [annotations: [azure.workload.identity/*, eks.amazonaws.com/*, iam.gke.io/*, prometheus.io/*]]
                        - spec: [affinity, nodeSelector, priorityClassName, tolerations, containers: ["*": [resources]]]
    - EnvironmentConfig/environment-*: [data: [+protect, regions: ["+*"]]]
    - ExternalSecret/*: [spec: [refreshInterval]]
    - ClusterSecretStore/*: [spec: [conditions, refreshInterval, retrySettings]]
    - ConfigMap/argocd-cm:
        - data: &argocd-cm
            - accounts.*
            - admin.enabled
            - dex.config
            - help.*
            - oidc.*
            - resource.customizations
            - resource.customizations.actions.*
            - resource.customizations.health.*
            - resource.customizations.useOpenLibs.*
            - statusbadge.*
            - timeout.*
            - ui.*
            - url
            - users.*
    - ConfigMap/argocd-cmd-params-cm:
        - data: &argocd-params [controller.k8s.client.*, controller.log.*, controller.sync.timeout.seconds, server.*]

  # What a source gives to its tool: its own fields, Helm's `values`, `files`, `kustomizations` and their `patches`.
  inputs:
    - files: [Chart.yaml: [description, home, icon, keywords, maintainers, sources]]
    - values:
        - argo-cd:
            - redis-ha: [enabled]
            - global: [domain]
            - configs: [rbac, ssh, cm: *argocd-cm, params: *argocd-params]
            - controller: [env: &argocd-env [ARGOCD_CONTROLLER_REPLICAS, ARGOCD_K8S_CLIENT_QPS]]
            - "*": &sizing [affinity, nodeSelector, priorityClassName, replicas, resources, tolerations]
        - crossplane: [resourcesCrossplane, resourcesRBACManager]
        - crossplane: *sizing
    - patches:
        - "*": [apiVersion, kind, metadata: [name]]
        - ConfigMap/argocd-cm: [data: *argocd-cm]
        - ConfigMap/argocd-cmd-params-cm: [data: *argocd-params]
        - ConfigMap/argocd-rbac-cm
        - ConfigMap/argocd-ssh-known-hosts-cm
        - Deployment/argocd-server
        - StatefulSet/argocd-application-controller:
            - spec: [replicas, template: [spec: [containers: ["*": [name, resources, env: *argocd-env]]]]]
  # Also, where the guard lists every object of the Application and has followed these to their effect.
  listedInputs:
    - source: [directory, kustomize: &followed [images, namePrefix, nameSuffix, namespace]]
    - kustomizations: ["*": *followed]
