//! What a `component.yaml` says beside its description and parameters, for each kind of component.
//!
//! Organisations write these files too, so every key here is a public format: see `docs/catalog.md`.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::releases::Releases;
use super::{Arguments, Cloud};
use crate::names::{ChartRepo, ClusterKind, DnsName, Identifier, Label, ProviderPackage};

/// The add-ons that the platform's own pieces rely on.
pub const CERT_MANAGER: &str = "cert-manager";
pub const EXTERNAL_SECRETS: &str = "external-secrets";
pub const TRAEFIK: &str = "traefik";

pub trait ComponentKind: DeserializeOwned + Serialize {
    /// As `add` spells it. A catalog's folder for this kind has an `s` after that.
    const COMMAND: &str;
    const NOUN: &str;
    /// The files that its templates have to write.
    const REQUIRED_FILES: &[&str] = &[];
    /// The spec's own keys that stand beside its arguments, and so cannot name a parameter.
    const RESERVED_KEYS: &[&str] = &[];
}

/// A Helm chart that is installed once, on the management cluster.
#[serde_with::skip_serializing_none]
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Addon {
    pub chart: AddonChart,
    pub releases: Releases,
    /// Absent: the add-on's name.
    pub namespace: Option<Label>,
    /// The add-ons that have to be healthy before it syncs.
    #[serde(default)]
    pub needs: Vec<Label>,
    /// The API groups of its CRDs.
    #[serde(default)]
    pub provides: Vec<DnsName>,
    /// The cluster-scoped kinds that it ships, beyond those that most charts do.
    #[serde(default)]
    pub cluster_kinds: Vec<ClusterKind>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AddonChart {
    pub repo: ChartRepo,
    pub name: Identifier,
}

impl ComponentKind for Addon {
    const COMMAND: &str = "addon";
    const NOUN: &str = "add-on";
    const RESERVED_KEYS: &[&str] = &["clusters"];
}

/// An XRD with its Composition, from which a spec makes APIs under names of its own.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ApiTemplate {
    /// The clouds that it is offered on, each with the services whose resources it composes.
    pub clouds: BTreeMap<Cloud, Vec<Label>>,
    /// The functions that its Composition runs, without `function-`.
    #[serde(default)]
    pub functions: Vec<Label>,
    /// Whether its files are the user's once written, and take no later change to the templates.
    #[serde(default)]
    pub write_once: bool,
}

impl ComponentKind for ApiTemplate {
    const COMMAND: &str = "api";
    const NOUN: &str = "API template";
    const REQUIRED_FILES: &[&str] = &["definition.yaml", "composition.yaml"];
    const RESERVED_KEYS: &[&str] = &["template", "cloud", "group"];
}

/// A first manifest for a cloud resource, which `add resource` writes.
#[serde_with::skip_serializing_none]
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ResourceKind {
    pub cloud: Cloud,
    /// Absent: its kind comes with the cloud's main package.
    pub service: Option<Label>,
    #[serde(default)]
    pub cloud_name: CloudName,
    /// With these arguments, `examples: true` writes one.
    pub example: Option<Arguments>,
}

/// How a resource is named in the cloud.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct CloudName {
    pub format: String,
    /// A longer name is cut, and ends in a digest.
    pub max_length: u16,
    /// Whether it has to be unique in the whole world, and so always ends in a digest.
    pub is_global: bool,
}

impl Default for CloudName {
    fn default() -> Self {
        let format = "{platform}-{environment}-{name}".to_owned();
        Self { format, max_length: 63, is_global: false }
    }
}

impl ResourceKind {
    pub const MANIFEST: &str = "manifest.yaml";
}

impl ComponentKind for ResourceKind {
    const COMMAND: &str = "resource";
    const NOUN: &str = "resource";
    const REQUIRED_FILES: &[&str] = &[Self::MANIFEST];
}

/// A Crossplane provider that belongs to none of the clouds.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Provider {
    pub package: ProviderPackage,
    pub releases: Releases,
    /// The first major version with namespaced kinds.
    pub namespaced_since: u64,
    /// The API group of its cluster-scoped kinds.
    pub group: DnsName,
    /// Its managed resources.
    pub kinds: Vec<Identifier>,
}

impl Provider {
    pub const CONFIG: &str = "config.yaml";
    pub const RUNTIME_CONFIG: &str = "runtime-config.yaml";

    /// Crossplane's convention for namespaced kinds: `helm.crossplane.io` becomes `helm.m.crossplane.io`.
    pub fn group(&self, namespaced: bool) -> String {
        self.group.replacen('.', if namespaced { ".m." } else { "." }, 1)
    }
}

impl ComponentKind for Provider {
    const COMMAND: &str = "provider";
    const NOUN: &str = "provider";
}
