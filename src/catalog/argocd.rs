//! What Argo CD's versions understand and ship.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::releases::{self, ARGOCD_CHART};
use super::{Series, Version};
use crate::words::Words;
use crate::yaml;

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

pub static FACTS: LazyLock<Facts> =
    LazyLock::new(|| yaml::read_built_in(include_str!("../../templates/catalog/argocd.yaml")));

/// The file explains each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Facts {
    pub series: Vec<SeriesFacts>,
    pub withdrawn: BTreeMap<String, String>,
    pub known_hosts: Words,
    pub default_exclusions: Vec<Exclusion>,
    public_chart_hosts: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SeriesFacts {
    pub series: Version,
    first_chart: Version,
    /// The oldest and the newest minor version.
    pub kubernetes: Option<[u64; 2]>,
    first_safe: Option<Version>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusion {
    groups: Vec<String>,
    pub kinds: Vec<String>,
}

pub fn has_published_holes(version: &Version) -> bool {
    let mut safe = FACTS.series.iter().filter_map(|facts| facts.first_safe.as_ref());
    safe.find(|first| first.series() >= version.series())
        .is_some_and(|first| first.is_above(version))
}

/// The series that a chart version installs, at least.
pub fn series_of_chart(chart: &Version) -> Series {
    let reached = |first: &Version| chart.series() >= first.series() && !first.is_above(chart);
    let newest = FACTS.series.iter().rfind(|facts| reached(&facts.first_chart));
    newest.map_or((2, 11), |facts| facts.series.series())
}

/// The newest known chart that installs nothing newer than `series`.
pub fn chart_for(series: Series) -> Option<Version> {
    releases::of(ARGOCD_CHART).iter().rfind(|chart| series_of_chart(chart) <= series)
}

/// The oldest known chart that installs `series` or a later one.
pub fn chart_from(series: Series) -> Option<Version> {
    releases::of(ARGOCD_CHART).iter().find(|chart| series_of_chart(chart) >= series)
}

/// The oldest Kubernetes that the newest series is tested with, which most clusters have reached.
pub fn usual_kubernetes() -> String {
    let ranges = FACTS.series.iter().rev().filter_map(|facts| facts.kubernetes);
    let oldest_of_newest = ranges.map(|[oldest, _]| oldest).next();
    format!("1.{}.0", oldest_of_newest.unwrap_or_default())
}

pub fn may_be_private(chart_repo: &str) -> bool {
    !FACTS.public_chart_hosts.any_ends(chart_repo.split('/').nth(2).unwrap_or_default())
}
