# What the inventory knows about API groups without seeing their CRDs.

# Groups whose every kind is cluster-scoped.
clusterGroups: [admissionregistration.k8s.io, apiextensions.crossplane.io, apiextensions.k8s.io,
  apiregistration.k8s.io, flowcontrol.apiserver.k8s.io, node.k8s.io, pkg.crossplane.io, scheduling.k8s.io,
  storage.k8s.io]

# Groups whose kinds are namespaced, but for those listed and those named `Cluster…`.
namespacedGroups:
  "": [Namespace, Node, PersistentVolume]
  apps: []
  argoproj.io: []
  autoscaling: []
  batch: []
  cert-manager.io: []
  external-secrets.io: []
  gateway.networking.k8s.io: [GatewayClass]
  monitoring.coreos.com: []
  networking.k8s.io: [IngressClass, IPAddress, ServiceCIDR]
  policy: [PodSecurityPolicy]
  rbac.authorization.k8s.io: []
  traefik.io: []

# What comes before `.crossplane.io` or `.upbound.io` in groups that no provider serves.
notProviders: [admin, apiextensions, authorization, example, dev, fn, meta, ops, pkg, platform, policy,
  protection, render, secrets, spaces]

# The fields that give away a composite resource or a claim.
compositeFields: [spec.compositeDeletePolicy, spec.compositionRef, spec.compositionSelector, spec.crossplane,
  spec.writeConnectionSecretToRef]
