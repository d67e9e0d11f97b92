//! The clouds, and what `templates/catalog/clouds/NAME.yaml` says of each.

use std::fmt;
use std::sync::LazyLock;

use clap::ValueEnum;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::authentication::{Format, Method, Methods, Questions};
use crate::yaml;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    Serialize,
    schemars::JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
    Terraform,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Facts {
    name: String,
    title: String,
    package: String,
    group: String,
    namespaced_group: String,
    namespaced_since: u64,
    /// The managed resources of its main package.
    #[serde(default)]
    kinds: Vec<String>,
    accounts: Option<AccountFacts>,
    /// Only a provider family has any. Each is a package of its own.
    services: Option<Services>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AccountFacts {
    /// What the cloud calls an account.
    pub noun: String,
    /// The spec's key for the region.
    pub region_key: String,
    pub default_region: String,
    /// The keys that an account needs, however it authenticates.
    #[serde(default)]
    pub needs: Questions,
    /// Keys of the spec, each with the field of a ProviderConfig's `spec` that has its value.
    #[serde(default)]
    pub config_fields: IndexMap<String, String>,
    /// Which of those keys is the account's ID.
    id_key: Option<String>,
    /// Terraform's provider for the cloud, and its setting that identifies the account.
    pub terraform_provider: String,
    pub terraform_id_setting: String,
    /// What its Secret contains, for `auth: secret`.
    pub credentials_format: Format,
    pub auth: Methods,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Services {
    default: String,
    every_major: Vec<String>,
    some_majors: Vec<ServicesOfMajors>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServicesOfMajors {
    first: u64,
    /// Absent while the newest major version has them.
    last: Option<u64>,
    names: Vec<String>,
}

impl AccountFacts {
    /// The field of a ProviderConfig's `spec` that is the account's ID.
    pub fn id_field(&self) -> Option<&str> {
        self.config_fields.get(self.id_key.as_ref()?).map(String::as_str)
    }

    /// The keys that belong only to other methods than this one.
    pub fn keys_refused_by(&self, method: &Method) -> Vec<&str> {
        let all = self.auth.values().flat_map(Method::keys);
        all.filter(|key| method.keys().all(|own| own != *key)).collect()
    }
}

impl Cloud {
    fn facts(self) -> &'static Facts {
        macro_rules! embedded {
            ($file:literal) => {{
                const TEXT: &str = include_str!(concat!("../../templates/catalog/clouds/", $file));
                static FACTS: LazyLock<Facts> = LazyLock::new(|| yaml::read_built_in(TEXT));
                &FACTS
            }};
        }
        match self {
            Self::Aws => embedded!("aws.yaml"),
            Self::Azure => embedded!("azure.yaml"),
            Self::Gcp => embedded!("gcp.yaml"),
            Self::Terraform => embedded!("terraform.yaml"),
        }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::value_variants().iter().copied()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|cloud| cloud.name().eq_ignore_ascii_case(name))
    }

    /// The cloud that an API group names, as `s3.aws.upbound.io` and `tf.upbound.io` do by `aws` and `tf`.
    pub fn of_group_label(label: &str) -> Option<Self> {
        let is_its = |cloud: &Self| cloud.group(false).split('.').next() == Some(label);
        Self::named(label).or_else(|| Self::all().find(is_its))
    }

    pub fn name(self) -> &'static str {
        &self.facts().name
    }

    pub fn title(self) -> &'static str {
        &self.facts().title
    }

    /// The first major version with namespaced kinds.
    pub fn namespaced_since(self) -> u64 {
        self.facts().namespaced_since
    }

    /// Terraform has none: its modules use the accounts of the other clouds.
    pub fn accounts(self) -> Option<&'static AccountFacts> {
        self.facts().accounts.as_ref()
    }

    pub fn default_region(self) -> Option<&'static str> {
        Some(&self.accounts()?.default_region)
    }

    pub fn default_service(self) -> Option<&'static str> {
        Some(&self.facts().services.as_ref()?.default)
    }

    pub fn is_family(self) -> bool {
        self.facts().services.is_some()
    }

    /// The services that a major version of the family has, sorted.
    pub fn services(self, major: u64) -> Vec<&'static str> {
        let Some(services) = &self.facts().services else { return Vec::new() };
        let of_major = (services.some_majors.iter())
            .filter(|it| it.first <= major && it.last.is_none_or(|last| major <= last))
            .flat_map(|it| &it.names);
        let mut names: Vec<_> = of_major.chain(&services.every_major).map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    /// The API group of its ProviderConfigs. A service's group has the service's name in front.
    pub fn group(self, namespaced: bool) -> String {
        let facts = self.facts();
        if namespaced { &facts.namespaced_group } else { &facts.group }.clone()
    }

    /// All its managed resources without namespaces, as patterns of the form `Kind.group`.
    pub fn cluster_scoped_kinds(self) -> Vec<String> {
        let own = self.facts().kinds.iter().map(String::as_str);
        let kinds = own.chain(self.is_family().then_some("*.*"));
        kinds.map(|kind| format!("{kind}.{}", self.group(false))).collect()
    }

    /// The package that owns the ProviderConfigs.
    pub fn main_package(self) -> String {
        self.facts().package.clone()
    }

    pub fn service_package(self, service: &str) -> String {
        format!("provider-{self}-{service}")
    }

    pub fn pin(self) -> String {
        format!("provider-{self}")
    }
}

impl fmt::Display for Cloud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
