//! The spec's `apps`, `addons` and `apis`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::catalog::Cloud;
use crate::catalog::addons::{self, Addon};
use crate::names::{ChartRepo, DnsName, Identifier, Label, ModuleSource, VersionText};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct App {
    /// A Helm chart from a repository, as the one dependency of a local Chart.yaml.
    pub chart: Option<Chart>,
    /// What the app's folder contains, where there is no `chart`.
    pub kind: Option<AppKind>,
    /// When Argo CD applies a change. Absent: `auto`.
    #[serde(skip_serializing_if = "is_default")]
    pub sync: SyncMode,
    /// Where it runs, each time in the namespace `<app>-<env>`. Absent: in all.
    pub environments: Option<Vec<Label>>,
    /// Install it once, on the management cluster.
    #[serde(skip_serializing_if = "is_default")]
    pub platform: bool,
    /// A platform app's namespace. Absent: its name.
    pub namespace: Option<Label>,
    /// Overrides of the chart's version, by environment. Each is the pin `<app>-<env>`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub versions: IndexMap<Label, VersionText>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    /// The chart repository: `https://…` or `oci://…`.
    pub repo: ChartRepo,
    /// The chart's name.
    pub name: Identifier,
    /// Its first version. After that Chart.yaml owns it; raising it here raises the pin.
    pub version: VersionText,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum AppKind {
    /// A Helm chart with its own templates
    LocalChart,
    /// Plain manifests, the same in every environment
    Manifests,
    /// A kustomize base, with an overlay for each environment
    Kustomize,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum SyncMode {
    /// Apply every change, and delete what leaves Git
    #[default]
    Auto,
    /// Apply every change, but never delete: for operators
    NoPrune,
    /// Only when someone syncs it
    Manual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AddonName {
    CertManager,
    Traefik,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Api {
    /// The cloud whose bucket backs it, or `terraform` for a module.
    pub cloud: Cloud,
    /// Its API group, such as `platform.acme.example`.
    pub group: DnsName,
    /// The module's address, for `cloud: terraform`.
    pub module: Option<ModuleSource>,
}

impl App {
    pub fn runs_in(&self, environment: &str) -> bool {
        let is_listed = |names: &Vec<Label>| names.iter().any(|name| **name == *environment);
        !self.platform && self.environments.as_ref().is_none_or(is_listed)
    }
}

impl AddonName {
    pub fn addon(self) -> &'static Addon {
        match self {
            Self::CertManager => &addons::CERT_MANAGER,
            Self::Traefik => &addons::TRAEFIK,
        }
    }
}

impl Api {
    /// The service that its Composition's resources come from.
    pub fn service(&self) -> Option<&'static str> {
        match self.cloud {
            Cloud::Aws => Some("s3"),
            Cloud::Azure | Cloud::Gcp => Some("storage"),
            Cloud::Terraform => None,
        }
    }
}
