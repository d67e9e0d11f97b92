# Composing, where no lab shows it: failures, unknown values, the choice of a Composition, and
# Crossplane 1. `tests/fixtures/compositions/` has what is compared with the real functions.
#
# A case's `definition`, `composition` and `composite` are laid over those below, and `composite: none`
# tries the Composition. Its keys that `steps` has are the pipeline, in their order. `others` are further objects.
#
#   chosen     a part of the choice. The default is the case's own Composition
#   gives      by resource and path, the value, `absent` or `may come`
#   fault      parts of the only fault
#   unseen     each reason
#   innermost  all that is said of the most deeply nested composite
definition:
  apiVersion: apiextensions.crossplane.io/v2
  kind: CompositeResourceDefinition
  metadata: {name: sheds.acme.example}
  spec:
    group: acme.example
    names: {kind: Shed}
    versions:
      - name: v1
        referenceable: true
        schema:
          openAPIV3Schema:
            properties:
              spec:
                type: object
                required: [owner, tier]
                properties:
                  owner: {type: string}
                  tier: {type: string, enum: [gold, tin]}
                  count: {type: integer, default: 3}
composition:
  apiVersion: apiextensions.crossplane.io/v1
  kind: Composition
  metadata: {name: own, labels: {cloud: aws}}
  spec:
    compositeTypeRef: {apiVersion: acme.example/v1, kind: Shed}
composite:
  apiVersion: acme.example/v1
  kind: Shed
  metadata: {name: shed, namespace: dev}
  spec: {owner: ann, tier: tin}
steps:
  patch: {input: {apiVersion: pt.fn.crossplane.io/v1beta1}}
  template: {input: {apiVersion: gotemplating.fn.crossplane.io/v1beta1, source: Inline, inline: {template: ""}}}
  environment: {input: {apiVersion: environmentconfigs.fn.crossplane.io/v1beta1}}
  kcl: {functionRef: {name: function-kcl}, input: {apiVersion: krm.kcl.dev/v1alpha1}}
  ready: {functionRef: {name: function-auto-ready}}
shared:
  - &box {apiVersion: v1, kind: Box}
  - &second
    apiVersion: apiextensions.crossplane.io/v1
    kind: Composition
    metadata: {name: second, labels: {cloud: gcp}}
    spec: {compositeTypeRef: {apiVersion: acme.example/v1, kind: Shed}}
  - &config {apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig}

cases:
  a name chooses:
    others: [*second]
    composite: {spec: {crossplane: {compositionRef: {name: second}}}}
    chosen: Ok(2)
  labels choose over the default:
    others: [*second]
    definition: {spec: {defaultCompositionRef: {name: own}}}
    composite: {spec: {crossplane: {compositionSelector: {matchLabels: {cloud: gcp}}}}}
    chosen: Ok(2)
  the enforced one wins over a name:
    others: [*second]
    definition: {spec: {enforcedCompositionRef: {name: second}}}
    composite: {spec: {crossplane: {compositionRef: {name: own}}}}
    chosen: Ok(2)
  of two that fit any may be taken:
    others: [*second]
    unseen: [Ambiguous]
  a default that is not there is the XRD's fault:
    definition: {spec: {defaultCompositionRef: {name: gone}}}
    chosen: 'name: "gone", by: Definition { id: 1'
  labels that none has:
    composite: {spec: {crossplane: {compositionSelector: {matchLabels: {cloud: azure}}}}}
    chosen: Err(Labels

  a map without the key:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.tier, transforms: [{type: map, map: {gold: 1, tins: 2}}]}]}]}
    fault: [Fails, "patches[0].transforms[0]", no key `tin`, "`tins`"]
    gives: {}
  a map of a number:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.count, transforms: [{type: map, map: {"3": 1}}]}]}]}
    fault: [Fails, needs text]
  a string transform needs its type even where it never runs:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.none, transforms: [{type: string, string: {fmt: "%s"}}]}]}]}
    fault: [Invalid, no default]
  a patch set that is not there:
    patch: {patchSets: [{name: common}], resources: [{name: a, base: *box, patches: [{type: PatchSet, patchSetName: comon}]}]}
    fault: [Invalid, patchSetName, "`common`"]
  a path through text:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.owner.name}]}]}
    fault: [Fails, "`spec.owner` is no map"]
  a wildcard that matches nothing:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.owner, toFieldPath: "spec.rules[*].owner"}]}]}
    fault: [Fails, matches nothing]
  a list cannot grow without end:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.owner, toFieldPath: "spec.all[4000000000]"}]}]}
    fault: [Fails, above 1024]
  a number reaches the function as a float:
    patch: {resources: [{name: a, base: *box, patches: [{fromFieldPath: spec.count, transforms: [{type: string, string: {type: Format, fmt: "%dGi"}}]}]}]}
    fault: [Garbles, float]
    gives: {a: {spec.count: "%!d(float64=3)Gi"}}
  no base and no earlier step:
    patch: {resources: [{name: a}]}
    fault: [Fails, no earlier step]
  one name twice:
    patch: {resources: [{name: a, base: *box}, {name: a, base: {apiVersion: v1, kind: Tin}}]}
    fault: [NameTaken, "resources[1].name"]
    gives: {a: {kind: Tin}}
  one name for two alternatives:
    patch: {resources: [{name: a, base: *box}, {name: a, base: *box, patches: [{fromFieldPath: spec.none, policy: {fromFieldPath: Required}}]}]}
    gives: {a: {}}
  the status is unknown and fails no transform:
    patch:
      resources:
        - name: a
          base: {<<: *box, spec: {tags: {own: x}}}
          patches:
            - {fromFieldPath: status.id, toFieldPath: spec.id, transforms: [{type: map, map: {a: b}}]}
            - {fromFieldPath: status.tags, toFieldPath: spec.tags, policy: {toFieldPath: MergeObjects}}
    unseen: [Observed, Observed]
    gives: {a: {spec.id: ⟨observed⟩, spec.tags.own: x, spec.tags.more: may come, spec.other: absent}}

  Crossplane 1 has defaults, whole numbers, and no name from the base:
    definition: {apiVersion: apiextensions.crossplane.io/v1}
    composition:
      spec:
        writeConnectionSecretsToNamespace: secrets
        resources:
          - base: {<<: *box, metadata: {name: dropped}, spec: {list: [a]}}
            patches:
              - {fromFieldPath: spec.count, transforms: [{type: math, math: {multiply: 2}}, {type: string, string: {fmt: "%dGi"}}]}
              - {fromFieldPath: spec.writeConnectionSecretToRef, toFieldPath: spec.secret}
              - {fromFieldPath: spec.list, policy: {mergeOptions: {appendSlice: true}}}
    composite: {spec: {list: [b]}}
    gives:
      resource 1:
        spec: {list: [a, b], count: 6Gi, secret: {name: ⟨uid⟩, namespace: secrets}}
        metadata.name: absent
        metadata.namespace: absent
        metadata.generateName: shed-
        metadata.labels[crossplane.io/claim-name]: ""
  Crossplane 1 lets a resource write the composite's labels:
    composition:
      spec:
        resources:
          - {name: a, base: *box, patches: [{fromFieldPath: metadata.labels.id, toFieldPath: spec.id, policy: {fromFieldPath: Required}}]}
          - {name: b, base: *box, patches: [{type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: metadata.labels.id}]}
    unseen: [Observed]
    gives: {a: {spec.id: ⟨observed⟩}, b: {}}
  Crossplane 1 has an environment of its own:
    others: [{<<: *config, metadata: {name: base}, data: {zone: north}}]
    composition:
      spec:
        environment: {environmentConfigs: [{ref: {name: base}}], patches: [{fromFieldPath: spec.owner, toFieldPath: owner}]}
        resources:
          - name: a
            base: *box
            patches: [{type: FromEnvironmentFieldPath, fromFieldPath: zone}, {type: FromEnvironmentFieldPath, fromFieldPath: owner}]
    gives: {a: {zone: north, owner: ann}}

  environment configs merge in their order:
    others:
      - {<<: *config, metadata: {name: base}, data: {all: {a: base, b: base, c: base}}}
      - {<<: *config, metadata: {name: z, labels: {tier: tin}}, data: {a: z}}
      - {<<: *config, metadata: {name: m, labels: {tier: tin}}, data: {a: m, b: m}}
      - {<<: *config, metadata: {name: zz, labels: {tier: gold}}, data: {a: gold}}
    environment:
      spec:
        defaultData: {all: {c: default, d: default}}
        environmentConfigs:
          - {ref: {name: base}}
          - {type: Selector, toFieldPath: all, selector: {mode: Multiple, matchLabels: [{key: tier, valueFromFieldPath: spec.tier}]}}
    patch: {resources: [{name: a, base: *box, patches: [{type: FromEnvironmentFieldPath, fromFieldPath: all}]}]}
    gives: {a: {all: {a: z, b: m, c: base, d: default}}}
  an environment config that is not there may have anything:
    environment: {spec: {environmentConfigs: [{ref: {name: gone}}]}}
    patch: {resources: [{name: a, base: *box, patches: [{type: FromEnvironmentFieldPath, fromFieldPath: zone}]}]}
    fault: [Lacks, "`gone`"]
    unseen: [Required]
    gives: {a: {zone: ⟨unknown⟩}}

  another function may add the fields that it names:
    patch: {resources: [{name: a, base: {<<: *box, spec: {}}}]}
    kcl: {spec: {source: "items = [{spec.region = 1}]"}}
    ready: {}
    unseen: [Function]
    gives: {a: {spec.region: may come, spec.zone: absent}}
  another function may have made the resource:
    kcl: {}
    patch: {resources: [{name: a}]}
    unseen: [Function]
    gives: {}

  a template that does not parse:
    template: "a: 1\nb: {{ required \"x\" .y }}"
    fault: [Invalid, "template:2", required]
  a template that fails before it looks at the cluster:
    template: "{{ if eq .observed.composite.resource.spec.tier \"tin\" }}\n{{ fail \"no tin\" }}{{ end }}{{ if .observed.resources }}{{ end }}"
    fault: [Fails, "template:2", no tin]
  a failure behind a branch on the cluster is no fault:
    template: '{{ if not .observed.resources }}{{ fail "wait" }}{{ end }}'
    unseen: [Observed]
  a field behind a branch on the cluster may come:
    template: |
      apiVersion: v1
      kind: Box
      metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}
      spec:
        id: {{ .observed.resources.b.resource.status.id }}
        {{- if .observed.resources }}
        late: true
        {{- end }}
    unseen: [Observed]
    gives: {a: {spec.id: ⟨observed⟩, spec.late: may come, spec.never: absent}}
  a branch on the UID leaves what is the same either way:
    template: |
      apiVersion: v1
      kind: Box
      metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}
      spec: {owner: {{ .observed.composite.resource.spec.owner }}, id: {{ if hasPrefix "d" .observed.composite.resource.metadata.uid }}one{{ else }}two{{ end }}}
    unseen: [StandIn]
    gives: {a: {spec: {owner: ann, id: ⟨unknown⟩}}}
  a field that the composite lacks:
    template: |
      apiVersion: v1
      kind: Box
      metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}
      spec:
        owner: {{ .observed.composite.resource.spec.ownr }}
    fault: [Garbles, "template:5", <no value>]
  a resource without its name:
    template: "apiVersion: v1\nkind: Box"
    fault: [Fails, "template:2", without a resource name]
  one name in a loop:
    template: |
      {{ range until 2 }}
      ---
      {apiVersion: v1, kind: Box, metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}}
      {{ end }}
    fault: [NameTaken, "template:3"]
  a template that fails for want of an object:
    template: |
      {apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1, kind: ExtraResources, requirements: {it: {apiVersion: v1, kind: Box, matchName: big}}}
      {{ if and .extraResources (not (getExtraResources . "it")) }}{{ fail "no box" }}{{ end }}
    fault: [Lacks, Box `big`]
  a template without end:
    template: "{{ range until 10000 }}{{ range until 10000 }}{{ end }}{{ end }}"
    unseen: [Limit]

  a trial has what the XRD requires, and may have the rest:
    composite: none
    patch:
      resources:
        - name: a
          base: {<<: *box, spec: {zone: base}}
          patches: [{fromFieldPath: spec.owner}, {fromFieldPath: spec.tier}, {fromFieldPath: spec.count}, {fromFieldPath: spec.region}, {fromFieldPath: spec.zone}]
    gives: {a: {spec: {zone: base, owner: ⟨any⟩, tier: gold, count: 3, region: ⟨any⟩}}}
  a trial does not fail for a field that it lacks:
    composite: none
    template: "{{ upper .observed.composite.resource.spec.region }}"
    unseen: [StandIn]

  a composite within itself ends:
    patch: {resources: [{name: a, base: {apiVersion: acme.example/v1, kind: Shed}}]}
    innermost: true
    unseen: [Limit]
