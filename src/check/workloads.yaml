# How Kubernetes' objects name each other. A path goes through every item of a list that it meets.

# Where each kind keeps the metadata and the spec of its pods.
pods:
  CronJob: spec.jobTemplate.spec.template
  DaemonSet: spec.template
  Deployment: spec.template
  DeploymentConfig: spec.template
  Job: spec.template
  Pod: ""
  ReplicaSet: spec.template
  Rollout: spec.template
  StatefulSet: spec.template

# `at` leads to a map that has the name under `name`, and perhaps a `kind`, a `namespace` and `optional`.
# `parts` lead from there to the keys or the ports that it asks for. `Pod` stands for every kind above.
references:
  - from: Pod
    to: ConfigMap
    parts: [key, items.key]
    at:
      - spec.containers.env.valueFrom.configMapKeyRef
      - spec.containers.envFrom.configMapRef
      - spec.initContainers.env.valueFrom.configMapKeyRef
      - spec.initContainers.envFrom.configMapRef
      - spec.volumes.configMap
      - spec.volumes.projected.sources.configMap
  - from: Pod
    to: Secret
    parts: [key, items.key]
    at:
      - spec.containers.env.valueFrom.secretKeyRef
      - spec.containers.envFrom.secretRef
      - spec.initContainers.env.valueFrom.secretKeyRef
      - spec.initContainers.envFrom.secretRef
      - spec.volumes.projected.sources.secret
  - {from: Pod, to: Secret, at: [spec.volumes.secret], name: secretName, parts: [items.key]}
  - {from: Pod, to: PersistentVolumeClaim, at: [spec.volumes.persistentVolumeClaim], name: claimName}
  - {from: Pod, to: ServiceAccount, at: [spec], name: serviceAccountName}
  - from: Ingress
    to: Service
    parts: [port.number, port.name]
    at: [spec.defaultBackend.service, spec.rules.http.paths.backend.service]
  - {from: HTTPRoute, to: Service, at: [spec.rules.backendRefs], parts: [port]}
  - {from: GRPCRoute, to: Service, at: [spec.rules.backendRefs], parts: [port]}
  - {from: TCPRoute, to: Service, at: [spec.rules.backendRefs], parts: [port]}
  - {from: TLSRoute, to: Service, at: [spec.rules.backendRefs], parts: [port]}
  - {from: IngressRoute, to: Service, at: [spec.routes.services], parts: [port]}
  - {from: Route, to: Service, at: [spec.to]}
  - {from: HorizontalPodAutoscaler, to: Deployment, at: [spec.scaleTargetRef]}
  - {from: HorizontalPodAutoscaler, to: StatefulSet, at: [spec.scaleTargetRef]}
  - {from: RoleBinding, to: Role, at: [roleRef]}
  - {from: RoleBinding, to: ServiceAccount, at: [subjects]}
  - {from: ClusterRoleBinding, to: ServiceAccount, at: [subjects]}

# What an object of each kind puts into its namespace, where that is more than its kind and name.
# Its parts are the `keys` of these maps and the `values` at these paths, unless it has a field that leaves them `open`.
targets:
  ConfigMap: {keys: [data, binaryData]}
  Secret: {keys: [data, stringData]}
  SealedSecret: {gives: Secret, keys: [spec.encryptedData, spec.template.data]}
  ExternalSecret:
    gives: Secret
    name: spec.target.name
    keys: [spec.target.template.data]
    values: [spec.data.secretKey]
    open: [spec.dataFrom, spec.target.template.templateFrom]
  Certificate: {gives: Secret, name: spec.secretName}
  OnePasswordItem: {gives: Secret}
  VaultStaticSecret: {gives: Secret, name: spec.destination.name}
  # Some ingress controllers take a target port too.
  Service: {values: [spec.ports.port, spec.ports.name, spec.ports.targetPort], open: [spec.externalName]}

# Names that every cluster has, or that mean something to a controller.
givenNames: [builder, default, kube-root-ca.crt, kubernetes, openshift-service-ca.crt, pipeline]
givenParts: [use-annotation]

# How the namespaces start that come with a cluster, and are full of what no repository shows.
systemNamespaces: [kube-, openshift]

# The groups of custom resources for which no operator makes pods, Services, claims or accounts.
inertGroups: [bitnami.com, cert-manager.io, cilium.io, external-secrets.io, networking.istio.io, onepassword.com,
  route.openshift.io, secrets.hashicorp.com, traefik.containo.us, traefik.io]
inertKinds: [GRPCRoute, HTTPRoute, PodMonitor, PrometheusRule, ServiceMonitor, TCPRoute, TLSRoute]
