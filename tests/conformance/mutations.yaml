# Valid manifests, which mutations.rs changes in one place at a time. No key has a slash.
apiVersion: apps/v1
kind: Deployment
metadata: {labels: {team: shop}, annotations: {owner: shop}}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      nodeSelector: {pool: general}
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: config, configMap: {name: web}}]
      containers:
        - name: web
          image: web:1.0.0
          imagePullPolicy: IfNotPresent
          args: [serve]
          ports: [{name: http, containerPort: 8080, protocol: TCP}]
          env: [{name: MODE, value: fast}, {name: KEY, valueFrom: {secretKeyRef: {name: web, key: key}}}]
          resources: {requests: {cpu: 100m}, limits: {memory: 128Mi}}
          readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
          volumeMounts: [{name: config, mountPath: /config, readOnly: true}]
---
apiVersion: batch/v1
kind: CronJob
spec:
  schedule: 0 3 * * 1
  concurrencyPolicy: Forbid
  suspend: false
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          tolerations: [{key: batch, operator: Exists, effect: NoSchedule}]
          containers: [{name: job, image: job:1.0.0, command: [run]}]
---
apiVersion: v1
kind: Service
spec:
  type: ClusterIP
  selector: {app: web}
  ports: [{name: http, port: 80, targetPort: http}, {name: dns, port: 53, targetPort: 5353, protocol: UDP}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec:
  ingressClassName: traefik
  tls: [{hosts: [shop.acme.example], secretName: shop}]
  rules:
    - host: shop.acme.example
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
---
apiVersion: v1
kind: Secret
type: Opaque
data: {greeting: aGk=}
stringData: {mode: fast}
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}, {kind: Group, name: developers}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
  policyTypes: [Ingress]
  ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 8080, protocol: TCP}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
spec:
  project: default
  source:
    repoURL: https://git.example/acme/shop.git
    targetRevision: main
    path: deploy
    helm: {valueFiles: [values.yaml], parameters: [{name: replicas, value: two}], valuesObject: {a: b}}
  destination: {name: in-cluster, namespace: shop}
  ignoreDifferences: [{kind: Deployment, jsonPointers: [/spec/replicas]}]
  syncPolicy: {automated: {prune: true}, retry: {limit: 5}}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
spec:
  sourceRepos: ["*"]
  destinations: [{name: in-cluster, namespace: shop}]
  clusterResourceWhitelist: [{group: "", kind: Namespace}]
  roles: [{name: reader, groups: [developers]}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
spec:
  compositeTypeRef: {apiVersion: acme.example/v1, kind: Store}
  mode: Pipeline
  pipeline: [{step: ready, functionRef: {name: function-auto-ready}}]
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
spec:
  serviceAccountTemplate: {metadata: {name: provider}}
  deploymentTemplate:
    spec:
      selector: {}
      template: {spec: {containers: [{name: package-runtime, args: [--debug], resources: {limits: {memory: 1Gi}}}]}}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
spec:
  refreshPolicy: Periodic
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  target: {name: web, creationPolicy: Owner}
  data: [{secretKey: key, remoteRef: {key: web, property: key}}]
---
apiVersion: cert-manager.io/v1
kind: Certificate
spec:
  secretName: shop
  dnsNames: [shop.acme.example]
  privateKey: {algorithm: ECDSA, size: 256}
  usages: [server auth]
  issuerRef: {kind: ClusterIssuer, name: acme}
---
apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
spec:
  credentials: {source: Secret, secretRef: {namespace: crossplane-system, name: aws, key: credentials}}
  assumeRoleChain: [{roleARN: "arn:aws:iam::111111111111:role/crossplane"}]
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
spec:
  managementPolicies: [Observe, Create]
  providerConfigRef: {kind: ClusterProviderConfig, name: default}
  forProvider:
    region: eu-west-1
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    multiAz: true
    dbSubnetGroupNameRef: {name: shop, policy: {resolve: Always}}
    tags: {team: shop}
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
spec: {deletionPolicy: Orphan, forProvider: {region: eu-west-1, forceDestroy: false}}
---
apiVersion: storage.azure.m.upbound.io/v1beta1
kind: Account
spec:
  initProvider: {accountTier: Standard}
  forProvider:
    location: westeurope
    accountReplicationType: LRS
    blobProperties: {versioningEnabled: true, deleteRetentionPolicy: {days: 7}}
---
apiVersion: sql.gcp.m.upbound.io/v1beta1
kind: DatabaseInstance
spec:
  writeConnectionSecretToRef: {name: shop}
  forProvider:
    region: europe-west1
    databaseVersion: POSTGRES_16
    settings: {tier: db-f1-micro, diskSize: 10, databaseFlags: [{name: max_connections, value: fifty}]}
