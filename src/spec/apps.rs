//! The spec's `apps` and `apis`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::catalog::{Arguments, Cloud};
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

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Api {
    /// The catalog's API template. Any further key is one of its parameters. Absent: `bucket`, or on Terraform `terraform-module`.
    pub template: Option<Label>,
    /// The cloud that its resources are made in, or `terraform` for a module.
    pub cloud: Cloud,
    /// Its API group, such as `platform.acme.example`.
    pub group: DnsName,
    /// The module's address, for the template `terraform-module`.
    pub module: Option<ModuleSource>,
    #[serde(flatten)]
    further_arguments: Arguments,
}

impl App {
    pub fn runs_in(&self, environment: &str) -> bool {
        let is_listed = |names: &Vec<Label>| names.iter().any(|name| **name == *environment);
        !self.platform && self.environments.as_ref().is_none_or(is_listed)
    }
}

impl Api {
    pub fn default_template(cloud: Cloud) -> &'static str {
        if cloud == Cloud::Terraform { "terraform-module" } else { "bucket" }
    }

    pub fn template(&self) -> &str {
        self.template.as_deref().unwrap_or(Self::default_template(self.cloud))
    }

    pub fn arguments(&self) -> Arguments {
        let module = self.module.iter().map(|it| ("module".to_owned(), it.to_string().into()));
        self.further_arguments.clone().into_iter().chain(module).collect()
    }
}
