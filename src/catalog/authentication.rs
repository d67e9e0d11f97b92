//! The methods of authenticating to a cloud or a secret store, and what each needs.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::yaml;

/// By the value of the spec's `auth`. The first is what an absent key means.
pub type Methods = IndexMap<String, Method>;

/// Keys of the spec, each with the question that asks for it.
pub type Questions = IndexMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Method {
    pub needs: Questions,
    pub allows: Vec<String>,
    /// Those of the allowed keys that an environment's own account has to set.
    pub environment_needs: Vec<String>,
    /// Absent if it works on any cluster.
    pub cluster: Option<ClusterRequirement>,
}

#[derive(PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ClusterRequirement {
    /// What the manual calls the method.
    pub method: String,
    pub hosts: Vec<Host>,
    eks_addon: Option<String>,
    note: Option<String>,
}

/// A kind of management cluster.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Kind,
    K3s,
    Eks,
    Aks,
    Gke,
}

/// What a credential's file looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    AwsIni,
    AwsEnv,
    AzureJson,
    AzureEnv,
    GcpKey,
    GitCredentials,
    SshKey,
    GithubAppKey,
    Token,
}

impl Method {
    /// The keys that it needs or allows.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.needs.keys().chain(&self.allows).map(String::as_str)
    }
}

pub fn of_secret_store(store: &str) -> Option<&'static Methods> {
    static STORES: LazyLock<IndexMap<String, Methods>> = LazyLock::new(|| {
        yaml::read_built_in(include_str!("../../templates/catalog/secret-stores.yaml"))
    });
    STORES.get(store)
}
