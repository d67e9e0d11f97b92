# Where the API server's validation differs from Kubernetes' OpenAPI document. `derive-schemas` merges
# each amendment into the definition whose name ends like its key, so derive the table again after a change.
#
# The API server cannot tell an empty value from none, so "" is a choice wherever there is a default,
# and a field whose empty value is valid is not required.

shared:
  - &dns-label {format: dns-label}
  - &subdomain {format: dns-subdomain}
  - &port {minimum: 1, maximum: 65535}
  - &optional-port {minimum: 0, maximum: 65535}
  - &port-or-name {minimum: 1, maximum: 65535, format: port-name}
  - &count {minimum: 0}
  - &protocol {enum: [TCP, UDP, SCTP, ""]}
  - &labels {x-key-format: label-key, additionalProperties: {format: label-value}}
  - &data {x-key-format: data-key}
  - &named {x-kubernetes-list-map-keys: [name]}
  - &fixed {x-kubernetes-validations: [{rule: self == oldSelf}]}
  - &effect {enum: [NoSchedule, PreferNoSchedule, NoExecute, ""]}
  - &access-modes {items: {enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod]}}
  - &volume-mode {enum: [Filesystem, Block]}
  - &webhook
    properties:
      failurePolicy: {enum: [Fail, Ignore]}
      sideEffects: {enum: [None, NoneOnDryRun]}
      timeoutSeconds: {minimum: 1, maximum: 30}

amendments:
  resource.Quantity: {type: quantity, format: quantity}
  meta.v1.ObjectMeta:
    properties: {labels: *labels, annotations: {x-key-format: annotation-key}}
  meta.v1.LabelSelector:
    properties: {matchLabels: *labels}
  meta.v1.LabelSelectorRequirement:
    properties: {operator: {enum: [In, NotIn, Exists, DoesNotExist]}}

  core.v1.ConfigMap:
    properties: {data: *data, binaryData: *data}
  core.v1.Secret:
    properties: {data: *data, stringData: *data, type: *fixed}
  core.v1.PodSpec:
    properties:
      containers: {<<: *named, minItems: 1}
      initContainers: *named
      volumes: *named
      dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None, ""]}
      restartPolicy: {enum: [Always, OnFailure, Never, ""]}
      nodeSelector: *labels
      serviceAccountName: *subdomain
      priorityClassName: *subdomain
      hostname: *dns-label
  core.v1.Container:
    properties:
      name: *dns-label
      imagePullPolicy: {enum: [Always, IfNotPresent, Never, ""]}
      terminationMessagePolicy: {enum: [File, FallbackToLogsOnError, ""]}
      ports: *named
      volumeMounts: {x-kubernetes-list-map-keys: [mountPath]}
  core.v1.ContainerPort:
    properties: {name: {format: port-name}, containerPort: *port, hostPort: *optional-port, protocol: *protocol}
  core.v1.HTTPGetAction:
    properties: {port: *port-or-name, scheme: {enum: [HTTP, HTTPS, ""]}}
  core.v1.TCPSocketAction:
    properties: {port: *port-or-name}
  core.v1.HTTPHeader: {required: [name]}
  core.v1.Sysctl: {required: [name]}
  core.v1.SleepAction: {required: []}
  core.v1.PreferredSchedulingTerm: {required: [weight]}
  core.v1.SecretKeySelector:
    properties: {name: *subdomain, key: {format: data-key}}
  core.v1.ConfigMapKeySelector:
    properties: {name: *subdomain, key: {format: data-key}}
  core.v1.Volume:
    properties: {name: *dns-label}
  core.v1.HostPathVolumeSource:
    properties:
      type: {enum: [Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice, ""]}
  core.v1.Toleration:
    properties: {effect: *effect, operator: {enum: [Equal, Exists, Lt, Gt, ""]}}
  core.v1.NodeSelectorRequirement:
    properties: {operator: {enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}}
  core.v1.WeightedPodAffinityTerm:
    properties: {weight: {minimum: 1, maximum: 100}}
  core.v1.TopologySpreadConstraint:
    properties: {maxSkew: {minimum: 1}, whenUnsatisfiable: {enum: [DoNotSchedule, ScheduleAnyway]}}
  core.v1.SeccompProfile:
    properties: {type: {enum: [RuntimeDefault, Localhost, Unconfined]}}
  core.v1.ServiceSpec:
    properties:
      type: {enum: [ClusterIP, NodePort, LoadBalancer, ExternalName, ""]}
      externalTrafficPolicy: {enum: [Cluster, Local, ""]}
      sessionAffinity: {enum: [None, ClientIP, ""]}
      ipFamilyPolicy: {enum: [SingleStack, PreferDualStack, RequireDualStack]}
      selector: *labels
      ports: *named
  core.v1.ServicePort:
    properties:
      name: *dns-label
      port: *port
      nodePort: *optional-port
      targetPort: {<<: *optional-port, format: port-name}
      protocol: *protocol
  core.v1.PersistentVolumeClaimSpec:
    properties: {accessModes: *access-modes, volumeMode: *volume-mode, storageClassName: *fixed}
  core.v1.PersistentVolumeSpec:
    properties:
      accessModes: *access-modes
      volumeMode: *volume-mode
      persistentVolumeReclaimPolicy: {enum: [Retain, Delete, Recycle, ""]}

  apps.v1.DeploymentSpec:
    properties: {replicas: *count, selector: *fixed}
  apps.v1.DeploymentStrategy:
    properties: {type: {enum: [RollingUpdate, Recreate, ""]}}
  apps.v1.DaemonSetSpec:
    properties: {selector: *fixed}
  apps.v1.DaemonSetUpdateStrategy:
    properties: {type: {enum: [RollingUpdate, OnDelete, ""]}}
  apps.v1.StatefulSetSpec:
    required: [selector, template]
    properties:
      replicas: *count
      selector: *fixed
      serviceName: *fixed
      volumeClaimTemplates: *fixed
      podManagementPolicy: {<<: *fixed, enum: [OrderedReady, Parallel, ""]}
  batch.v1.JobSpec:
    properties: {backoffLimit: *count, template: *fixed}
  batch.v1.CronJobSpec:
    properties: {schedule: {format: cron}, concurrencyPolicy: {enum: [Allow, Forbid, Replace, ""]}}
  autoscaling.v2.HorizontalPodAutoscalerSpec:
    properties: {maxReplicas: {minimum: 1}}
  autoscaling.v2.MetricSpec:
    properties: {type: {enum: [Resource, ContainerResource, Pods, Object, External]}}
  autoscaling.v2.MetricTarget:
    properties: {type: {enum: [Utilization, Value, AverageValue]}}

  networking.v1.IngressRule:
    properties: {host: {format: host}}
  networking.v1.HTTPIngressPath:
    properties: {pathType: {enum: [Prefix, Exact, ImplementationSpecific]}}
  networking.v1.IngressServiceBackend:
    required: [name, port]
    properties: {name: *dns-label}
  networking.v1.ServiceBackendPort:
    properties: {name: {format: port-name}, number: *optional-port}
  networking.v1.NetworkPolicySpec:
    required: []
    properties: {policyTypes: {items: {enum: [Ingress, Egress]}}}
  networking.v1.NetworkPolicyPort:
    properties: {port: *port-or-name, protocol: *protocol}
  networking.v1.IPBlock:
    properties: {cidr: {format: cidr}, except: {items: {format: cidr}}}

  rbac.v1.RoleBinding:
    properties: {roleRef: *fixed}
  rbac.v1.ClusterRoleBinding:
    properties: {roleRef: *fixed}
  rbac.v1.RoleRef:
    required: [kind, name]
    properties: {kind: {enum: [Role, ClusterRole]}, apiGroup: {enum: [rbac.authorization.k8s.io, ""]}}
  rbac.v1.Subject:
    properties: {kind: {enum: [ServiceAccount, User, Group]}, apiGroup: {enum: [rbac.authorization.k8s.io, ""]}}

  scheduling.v1.PriorityClass: {required: []}
  storage.v1.CSIDriver: {required: []}
  storage.v1.StorageClass:
    properties:
      provisioner: *fixed
      parameters: *fixed
      reclaimPolicy: {<<: *fixed, enum: [Delete, Retain]}
      volumeBindingMode: {<<: *fixed, enum: [Immediate, WaitForFirstConsumer]}
  admissionregistration.v1.MutatingWebhook: *webhook
  admissionregistration.v1.ValidatingWebhook: *webhook
  apiextensions.v1.CustomResourceDefinitionSpec:
    properties: {scope: {<<: *fixed, enum: [Namespaced, Cluster]}}
  apiextensions.v1.CustomResourceDefinitionVersion: {required: [name]}
