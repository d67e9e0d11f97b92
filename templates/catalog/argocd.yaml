# What Argo CD's versions ship and support.

# firstChart: the first version of the Helm chart that is known to install the series.
# kubernetes: the oldest and the newest minor version that upstream tests it with.
# firstSafe: its first patch that is free of the security holes published up to November 2026.
#   Older series got no such patch.
series:
  - {series: "2.12", firstChart: 7.4.0, kubernetes: [26, 29]}
  - {series: "2.13", firstChart: 7.7.0}
  - {series: "2.14", firstChart: 7.8.0}
  - {series: "3.0", firstChart: 8.0.0, kubernetes: [29, 32]}
  - {series: "3.1", firstChart: 8.3.0, kubernetes: [31, 34]}
  - {series: "3.2", firstChart: 9.1.0, kubernetes: [31, 34]}
  - {series: "3.3", firstChart: 9.4.0, kubernetes: [32, 35]}
  - {series: "3.4", firstChart: 9.5.12, kubernetes: [32, 35], firstSafe: v3.4.15}
  - {series: "3.5", firstChart: 10.3.3, kubernetes: [33, 36], firstSafe: v3.5.9}
  - {series: "3.6", firstChart: 10.19.1, kubernetes: [34, 37], firstSafe: v3.6.3}

# Releases that upstream warns against, and why.
withdrawn:
  v2.14.0: its manifests name an image that does not exist
  v3.3.0: it cannot manage its own install
  v3.3.1: it cannot manage its own install

# The SSH servers whose host keys Argo CD ships.
knownHosts: [github.com, "[ssh.github.com]:443", gitlab.com, bitbucket.org, ssh.dev.azure.com, vs-ssh.visualstudio.com]

# `resource.exclusions` as shipped since 3.0, which any patch of it replaces.
defaultExclusions:
  - {groups: ["", discovery.k8s.io], kinds: [Endpoints, EndpointSlice]}
  - {groups: [coordination.k8s.io], kinds: [Lease]}
  - groups: [authentication.k8s.io, authorization.k8s.io]
    kinds:
      - SelfSubjectReview
      - TokenReview
      - LocalSubjectAccessReview
      - SelfSubjectAccessReview
      - SelfSubjectRulesReview
      - SubjectAccessReview
  - {groups: [certificates.k8s.io], kinds: [CertificateSigningRequest]}
  - {groups: [cert-manager.io], kinds: [CertificateRequest]}
  - {groups: [cilium.io], kinds: [CiliumIdentity, CiliumEndpoint, CiliumEndpointSlice]}
  - groups: [kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
    kinds:
      - PolicyReport
      - ClusterPolicyReport
      - EphemeralReport
      - ClusterEphemeralReport
      - AdmissionReport
      - ClusterAdmissionReport
      - BackgroundScanReport
      - ClusterBackgroundScanReport
      - UpdateRequest

# The endings of hosts that serve charts to everyone, and have no private ones.
publicChartHosts:
  - .github.io
  - charts.bitnami.com
  - charts.crossplane.io
  - charts.external-secrets.io
  - charts.jetstack.io
  - helm.cilium.io
  - helm.releases.hashicorp.com
  - registry.k8s.io
