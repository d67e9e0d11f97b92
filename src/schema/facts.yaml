# What no CRD says. Schemas are in OpenAPI, with the formats of format.rs.

shared:
  - &text {type: string}
  - &texts {type: object, additionalProperties: *text}
  - &reference {type: object, required: [name], properties: {name: *text}}
  - &selector {type: object, required: [matchLabels], properties: {matchLabels: *texts}}
  - &choosing
    compositionRef: *reference
    compositionSelector: *selector
    compositionRevisionRef: *reference
    compositionRevisionSelector: *selector
    compositionUpdatePolicy: {type: string, enum: [Automatic, Manual]}
  - &path-segment {type: string, format: path-segment}
  - &dns-label {type: string, format: dns-label}
  - &label-length {type: string, format: dns-subdomain, maxLength: 63}

# Of every object.
metadata:
  type: object
  properties:
    name: {type: string, format: dns-subdomain}
    namespace: *dns-label
    generateName: *text
    labels: {type: object, x-key-format: label-key, additionalProperties: {type: string, format: label-value}}
    annotations: {type: object, x-key-format: annotation-key, additionalProperties: *text}
    finalizers: {type: array, items: *text}
    ownerReferences: {type: array}
    managedFields: {type: array}
    uid: *text
    resourceVersion: *text
    generation: {type: integer}
    selfLink: *text
    creationTimestamp: {}
    deletionTimestamp: {}
    deletionGracePeriodSeconds: {type: integer}

# The kinds whose names follow another rule, by API group.
names:
  "": {Namespace: *dns-label, Service: *dns-label, Event: *path-segment}
  apps: {StatefulSet: *dns-label}
  batch:
    # A Job's name becomes a label of its pods, and a CronJob adds 11 characters to name its Jobs.
    Job: *label-length
    CronJob: {type: string, format: dns-subdomain, maxLength: 52}
  rbac.authorization.k8s.io:
    {Role: *path-segment, ClusterRole: *path-segment, RoleBinding: *path-segment, ClusterRoleBinding: *path-segment}
  policy: {PodDisruptionBudget: *path-segment}
  apiregistration.k8s.io: {APIService: *path-segment}
  certificates.k8s.io: {CertificateSigningRequest: *path-segment, ClusterTrustBundle: *path-segment}
  networking.k8s.io: {IPAddress: *path-segment}
  storage.k8s.io: {CSIDriver: *path-segment}
  # Its name becomes a label of its revisions.
  apiextensions.crossplane.io: {Composition: *label-length}

# What Crossplane adds to the schema of an XRD.
compositeName: *label-length
compositeSpec:
  properties:
    crossplane: {type: object, properties: {<<: *choosing, resourceRefs: {type: array}}}
legacyCompositeSpec:
  properties:
    <<: *choosing
    claimRef: {type: object}
    resourceRefs: {type: array}
    environmentConfigRefs: {type: array}
    publishConnectionDetailsTo: {type: object}
    writeConnectionSecretToRef: {type: object, required: [name, namespace], properties: {name: *text, namespace: *text}}
claimSpec:
  properties:
    <<: *choosing
    compositeDeletePolicy: {type: string, enum: [Background, Foreground]}
    resourceRef: {type: object}
    publishConnectionDetailsTo: {type: object}
    writeConnectionSecretToRef: *reference
compositeStatus:
  properties:
    conditions: {type: array}
    connectionDetails: {type: object}
    claimConditionTypes: {type: array}

# The API versions that Kubernetes has stopped serving, and what took their place. Without `kinds`, for all of them.
removals:
  - {in: "1.16", apiVersion: extensions/v1beta1, kinds: [Deployment, DaemonSet, ReplicaSet], use: apps/v1}
  - {in: "1.16", apiVersion: extensions/v1beta1, kinds: [NetworkPolicy], use: networking.k8s.io/v1}
  - {in: "1.16", apiVersion: extensions/v1beta1, kinds: [PodSecurityPolicy]}
  - {in: "1.16", apiVersion: apps/v1beta1, use: apps/v1}
  - {in: "1.16", apiVersion: apps/v1beta2, use: apps/v1}
  - {in: "1.21", apiVersion: batch/v2alpha1, use: batch/v1}
  - {in: "1.22", apiVersion: extensions/v1beta1, kinds: [Ingress], use: networking.k8s.io/v1}
  - {in: "1.22", apiVersion: networking.k8s.io/v1beta1, kinds: [Ingress, IngressClass], use: networking.k8s.io/v1}
  - {in: "1.22", apiVersion: admissionregistration.k8s.io/v1beta1, kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration], use: admissionregistration.k8s.io/v1}
  - {in: "1.22", apiVersion: apiextensions.k8s.io/v1beta1, use: apiextensions.k8s.io/v1}
  - {in: "1.22", apiVersion: apiregistration.k8s.io/v1beta1, use: apiregistration.k8s.io/v1}
  - {in: "1.22", apiVersion: certificates.k8s.io/v1beta1, kinds: [CertificateSigningRequest], use: certificates.k8s.io/v1}
  - {in: "1.22", apiVersion: coordination.k8s.io/v1beta1, kinds: [Lease], use: coordination.k8s.io/v1}
  - {in: "1.22", apiVersion: rbac.authorization.k8s.io/v1beta1, use: rbac.authorization.k8s.io/v1}
  - {in: "1.22", apiVersion: scheduling.k8s.io/v1beta1, kinds: [PriorityClass], use: scheduling.k8s.io/v1}
  - {in: "1.22", apiVersion: storage.k8s.io/v1beta1, kinds: [CSIDriver, CSINode, StorageClass, VolumeAttachment], use: storage.k8s.io/v1}
  - {in: "1.25", apiVersion: batch/v1beta1, use: batch/v1}
  - {in: "1.25", apiVersion: discovery.k8s.io/v1beta1, use: discovery.k8s.io/v1}
  - {in: "1.25", apiVersion: events.k8s.io/v1beta1, use: events.k8s.io/v1}
  - {in: "1.25", apiVersion: autoscaling/v2beta1, use: autoscaling/v2}
  - {in: "1.25", apiVersion: policy/v1beta1, kinds: [PodDisruptionBudget], use: policy/v1}
  - {in: "1.25", apiVersion: policy/v1beta1, kinds: [PodSecurityPolicy]}
  - {in: "1.25", apiVersion: node.k8s.io/v1beta1, use: node.k8s.io/v1}
  - {in: "1.26", apiVersion: autoscaling/v2beta2, use: autoscaling/v2}
  - {in: "1.26", apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, use: flowcontrol.apiserver.k8s.io/v1}
  - {in: "1.27", apiVersion: storage.k8s.io/v1beta1, kinds: [CSIStorageCapacity], use: storage.k8s.io/v1}
  - {in: "1.29", apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, use: flowcontrol.apiserver.k8s.io/v1}
  - {in: "1.32", apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, use: flowcontrol.apiserver.k8s.io/v1}
