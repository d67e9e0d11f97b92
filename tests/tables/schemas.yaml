# Manifests with what their schemas say of them, and texts of each format. src/schema/tests.rs runs them.

definitions:
  - apiVersion: apiextensions.crossplane.io/v1
    kind: CompositeResourceDefinition
    spec:
      group: acme.example
      names: {kind: XStore, plural: xstores}
      claimNames: {kind: Store, plural: stores}
      versions: &versions
        - name: v1
          served: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: [size, tier]
                  properties:
                    size: {type: integer, minimum: 1, maximum: 10}
                    tier: {type: string, default: cold, enum: [hot, cold]}
                    owner: {type: string, pattern: "^[a-z]+$"}
                    zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: boolean}}}
  - apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
    spec: {group: acme.example, names: {kind: Shelf, plural: shelves}, versions: *versions}

manifests:
  # What Crossplane adds differs for a claim, a composite and a composite of version 2.
  - manifest: |
      {apiVersion: acme.example/v1, kind: XStore, spec: {size: 2.0, writeConnectionSecretToRef: {name: a, namespace: b}}}
  - manifest: |
      {apiVersion: acme.example/v1, kind: Store, spec: {size: 2, writeConnectionSecretToRef: {name: a, namespace: b}}}
    says: ["has the unknown field `spec.writeConnectionSecretToRef.namespace`: remove it: it has no effect"]
  - manifest: |
      {apiVersion: acme.example/v1, kind: Shelf, spec: {size: 2, compositionRef: {name: a}}}
    says: ["has the unknown field `spec.compositionRef`: move it under `spec.crossplane`"]
  - manifest: |
      {apiVersion: acme.example/v1, kind: Shelf, spec: {size: 11, tier: hott, owner: A, zones: [a, a], extra: {a: 1, b: 2}}}
    says:
      - "has a value at `spec.size` that is not allowed: the most is 10"
      - "has a value at `spec.tier` that is not allowed: did you mean `hot`?"
      - "has a value at `spec.owner` that is not allowed: it has to match `^[a-z]+$`"
      - "has an item twice in `spec.zones`: change or remove one"
      - "has a whole number at `spec.extra.a`, where a boolean belongs: write a boolean, without quotes"
  # A misspelt field is not missing too, and a placeholder excuses only itself.
  - manifest: |
      {apiVersion: acme.example/v1, kind: Shelf, spec: {sise: 2}}
    says: ["has the unknown field `spec.sise`: did you mean `size`?"]
  - manifest: |
      {apiVersion: acme.example/v1, kind: Shelf, spec: {size: "${SIZE}", tier: "{{ tier }}", colour: "${COLOUR}"}}
    says: ["has the unknown field `spec.colour`: remove it: it has no effect"]

  # A provider's parameters, which its policies and initProvider can waive.
  - manifest: |
      {apiVersion: rds.aws.m.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {}}}
    says: ["lacks `spec.forProvider.region` and `spec.forProvider.instanceClass`: add them"]
  - manifest: |
      {apiVersion: rds.aws.m.upbound.io/v1beta1, kind: Instance, spec: {managementPolicies: [Observe], forProvider: {}}}
    says: ["lacks `spec.forProvider.region`: add it"]
  - manifest: |
      {apiVersion: rds.aws.m.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {region: a}, initProvider: {instanceClass: b}}}
  - pin: v1.23.0
    manifest: &zone |
      {apiVersion: route53.aws.upbound.io/v1beta1, kind: Zone, spec: {forProvider: {name: a, region: b}}}
  - pin: v2.6.0
    manifest: *zone
    says: ["has the unknown field `spec.forProvider.region`: remove it: it has no effect"]

  # Kubernetes' own.
  - manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, creationTimestamp: null, labels: {a: ""}}
      spec:
        containers:
          - name: web
            image: web
            imagePullPolicy: ""
            env: [{name: A}, {name: A}]
            ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]
            resources: {limits: {cpu: 0.5, memory: 1Gi}}
      status: {anything: goes}
  - manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: Web, labels: {"a b": c}}
      spec:
        containers:
          - name: web
            ports: [{containerPort: 70000, name: a-very-long-port-name}]
            resources: {limits: {memory: 1GB}}
            runAsUser: 1000
          - name: web
    says:
      - "has a value at `metadata.name` that is not allowed: use lower-case letters, digits, and `-` or `.` between them"
      - "has a key in `metadata.labels` that is not allowed: use letters, digits, and `-`, `_` or `.` between them"
      - "has two items with the same name in `spec.containers`: change or remove one"
      - "has a value at `spec.containers[].ports[].containerPort` that is not allowed: the most is 65535"
      - "has a value at `spec.containers[].ports[].name` that is not allowed: shorten it from 21 to 15 characters"
      - "has a value at `spec.containers[].resources.limits.memory` that is not allowed: write a number, with a suffix such as m, k, M, G, Ki, Mi or Gi if it needs one"
      - "has the unknown field `spec.containers[].runAsUser`: move it under `spec.containers[].securityContext`"
  - manifest: |
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: "acme:View"}, roleRef: {kind: ClusterRole, name: view}}
  - manifest: |
      {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {rules: [{host: "*.acme.example", http: {paths: [{backend: {}}]}}]}}
    says: ["lacks `spec.rules[].http.paths[].pathType`: add it"]
  - manifest: |
      {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {project: a, server: b}}
    says: ["has the unknown field `spec.server`: move it under `spec.destination`"]

  # Fields that do not go together.
  - manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        selector: {matchLabels: {app: web, tier: front, team: "${TEAM}"}}
        volumeClaimTemplates: [{metadata: {name: data}}]
        template:
          metadata: {labels: {app: web, tier: back, team: shop}}
          spec:
            restartPolicy: Never
            volumes: [{name: config, emptyDir: {}}]
            containers:
              - name: web
                env: [{name: A, value: a, valueFrom: {}}, {name: B, value: "", valueFrom: {}}]
                livenessProbe: {periodSeconds: 5}
                resources: {requests: {cpu: 1000m, memory: 1Gi}, limits: {cpu: 1, memory: 1G}}
                volumeMounts: [{name: data, mountPath: /a}, {name: confg, mountPath: /b}]
    says:
      - "selects by the label `tier`, which its pods do not match: give `spec.template.metadata.labels` the same label and value"
      - "has pods that do not always restart: remove it, or write a Job"
      - "has a container without an `image`: add it"
      - "has both `value` and `valueFrom`: keep one"
      - "has a probe with 0 handlers: give it exactly one of `exec`, `httpGet`, `tcpSocket` and `grpc`"
      - "asks for more at `memory` than its own limit allows: lower it, or raise the limit"
      - "mounts `confg`, which is none of its volumes: did you mean `config`?"
  - manifest: |
      {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}
    says: ["has pods that always restart: set `restartPolicy` to `OnFailure` or `Never`"]
  - manifest: |
      {apiVersion: v1, kind: Service, spec: {ports: [{name: a, port: 1, nodePort: 30000}, {port: 2}]}}
    says:
      - "has a `nodePort`, which the type `ClusterIP` cannot have: remove it, or set `type: NodePort`"
      - "has several ports, and this one has no `name`: name each"
  - manifest: |
      {apiVersion: v1, kind: Service, spec: {clusterIP: None}}

formats:
  cron:
    right: ["*/5 * * * *", "0 0 1,15 jan-JUN Mon-fri", "30 2 ? * 0", "5/10 * * * *", "@daily", "@every 1h"]
    wrong: ["0 0 * * 7", "0 24 * * *", "0 0 0 * *", "* * * *", "0 * * * * *", "*/0 * * * *", "5-1 * * * *", "@dayly",
      "TZ=UTC 0 0 * * *", "0 0 L * *"]
  quantity:
    right: ["1", "0.5", 100m, 1Gi, 2k, "1e3", 1E, "-1", .5Mi]
    wrong: [1GB, 1gi, 1K, 1 Gi, 1.2.3, 512mb, lots]
  label-key:
    right: [a, A_b.c, acme.example/Team]
    wrong: [-a, a/, /a, a/b/c, Acme.example/a, "a:b"]
  port-name:
    right: [http, h2c, 8080-tcp]
    wrong: ["8080", HTTP, a--b, a_b]
  byte:
    right: [YQ==, "YWJj\nYWJj"]
    wrong: [YQ, "a b=", Y===]
  cidr:
    right: [10.0.0.0/8, "::/0"]
    wrong: [10.0.0.1, 10.0.0.0/33]
