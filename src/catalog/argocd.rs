//! What Argo CD's versions understand and ship.

use std::ops::RangeInclusive;

use super::releases::{self, ARGOCD_CHART};
use super::{Series, Version};

pub const CHARTS: &str = "https://argoproj.github.io/argo-helm";
pub const CHART: &str = "argo-cd";
pub const IN_CLUSTER_SERVER: &str = "https://kubernetes.default.svc";

/// For the URL of its manifests. kustomize would give up on that large repository after 27 seconds.
pub const FETCH_TIMEOUT: &str = "&timeout=90s";

pub const SYNC_TIMEOUT_SINCE: Series = (2, 14);
pub const DEFAULT_EXCLUSIONS_SINCE: Series = (3, 0);
pub const HOOK_FINALIZER_SINCE: Series = (3, 0);
pub const APPLICATION_SKIP_DRY_RUN_SINCE: Series = (3, 1);
pub const AUTOMATED_SWITCH_SINCE: Series = (3, 1);
pub const RETRY_REFRESH_SINCE: Series = (3, 2);
pub const PROJECT_KIND_NAMES_SINCE: Series = (3, 3);
pub const APPLICATION_PRUNE_OPTIONS_SINCE: Series = (3, 4);
pub const QPS_PARAMETER_SINCE: Series = (3, 4);

/// The minor versions of Kubernetes that upstream tests each series of Argo CD with.
pub const TESTED_KUBERNETES: [(Series, RangeInclusive<u64>); 8] = [
    ((2, 12), 26..=29),
    ((3, 0), 29..=32),
    ((3, 1), 31..=34),
    ((3, 2), 31..=34),
    ((3, 3), 32..=35),
    ((3, 4), 32..=35),
    ((3, 5), 33..=36),
    ((3, 6), 34..=37),
];

/// Releases that upstream warns against, and why.
pub const WITHDRAWN: [(&str, &str); 3] = [
    ("v2.14.0", "its manifests name an image that does not exist"),
    ("v3.3.0", "it cannot manage its own install"),
    ("v3.3.1", "it cannot manage its own install"),
];

/// The first patch of each series that is free of the security holes published up to November 2026.
/// Older series got no such patch.
const FIRST_SAFE_PATCHES: [&str; 3] = ["v3.4.15", "v3.5.9", "v3.6.3"];

pub fn has_published_holes(version: &Version) -> bool {
    let mut safe = FIRST_SAFE_PATCHES.into_iter().map(Version::new);
    safe.find(|first| first.series() >= version.series())
        .is_some_and(|first| first.is_above(version))
}

/// The SSH servers whose host keys Argo CD ships.
pub const KNOWN_HOSTS: [&str; 6] = [
    "github.com",
    "[ssh.github.com]:443",
    "gitlab.com",
    "bitbucket.org",
    "ssh.dev.azure.com",
    "vs-ssh.visualstudio.com",
];

/// The API groups and kinds in `resource.exclusions` as shipped, which any patch of it replaces.
pub const DEFAULT_EXCLUSIONS: [(&[&str], &[&str]); 7] = [
    (&["", "discovery.k8s.io"], &["Endpoints", "EndpointSlice"]),
    (&["coordination.k8s.io"], &["Lease"]),
    (
        &["authentication.k8s.io", "authorization.k8s.io"],
        &[
            "SelfSubjectReview",
            "TokenReview",
            "LocalSubjectAccessReview",
            "SelfSubjectAccessReview",
            "SelfSubjectRulesReview",
            "SubjectAccessReview",
        ],
    ),
    (&["certificates.k8s.io"], &["CertificateSigningRequest"]),
    (&["cert-manager.io"], &["CertificateRequest"]),
    (&["cilium.io"], &["CiliumIdentity", "CiliumEndpoint", "CiliumEndpointSlice"]),
    (
        &["kyverno.io", "reports.kyverno.io", "wgpolicyk8s.io"],
        &[
            "PolicyReport",
            "ClusterPolicyReport",
            "EphemeralReport",
            "ClusterEphemeralReport",
            "AdmissionReport",
            "ClusterAdmissionReport",
            "BackgroundScanReport",
            "ClusterBackgroundScanReport",
            "UpdateRequest",
        ],
    ),
];

/// The first version of the Helm chart that is known to install each series.
const FIRST_CHARTS: [(Series, &str); 10] = [
    ((2, 12), "7.4.0"),
    ((2, 13), "7.7.0"),
    ((2, 14), "7.8.0"),
    ((3, 0), "8.0.0"),
    ((3, 1), "8.3.0"),
    ((3, 2), "9.1.0"),
    ((3, 3), "9.4.0"),
    ((3, 4), "9.5.12"),
    ((3, 5), "10.3.3"),
    ((3, 6), "10.19.1"),
];

/// The series that a chart version installs, at least.
pub fn series_of_chart(chart: &Version) -> Series {
    let reached = |first: &Version| chart.series() >= first.series() && !first.is_above(chart);
    let mut charts = FIRST_CHARTS.into_iter();
    charts.rfind(|(_, first)| reached(&Version::new(*first))).map_or((2, 11), |(series, _)| series)
}

/// The newest known chart that installs nothing newer than `series`.
pub fn chart_for(series: Series) -> Option<Version> {
    releases::of(ARGOCD_CHART).iter().rfind(|chart| series_of_chart(chart) <= series)
}

/// The oldest known chart that installs `series` or a later one.
pub fn chart_from(series: Series) -> Option<Version> {
    releases::of(ARGOCD_CHART).iter().find(|chart| series_of_chart(chart) >= series)
}

/// The endings of hosts that serve charts to everyone, and have no private ones.
const PUBLIC_CHART_HOSTS: [&str; 8] = [
    ".github.io",
    "charts.bitnami.com",
    "charts.crossplane.io",
    "charts.external-secrets.io",
    "charts.jetstack.io",
    "helm.cilium.io",
    "helm.releases.hashicorp.com",
    "registry.k8s.io",
];

pub fn may_be_private(chart_repo: &str) -> bool {
    let host = chart_repo.split('/').nth(2).unwrap_or_default();
    !PUBLIC_CHART_HOSTS.iter().any(|public| host.ends_with(public))
}
