//! `planewright.yaml`: its types, their validation, and edits to its text.
//!
//! The doc comments on these types are the JSON Schema's descriptions and the spec reference.

mod addons;
mod apps;
mod argocd;
mod canonical;
mod clouds;
mod conventions;
mod environments;
mod file;
mod least_privilege;
mod order;
mod placement;
mod read;
mod repo;
mod secrets;
mod setting;
mod validate;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::names::{
    DnsName, Label, PartName, ProviderReference, Registry, RelativePath, VersionText,
};
pub use crate::url::RepoUrl;
pub use addons::{Addons, AddonsParent};
pub use apps::{Api, App, AppKind, SyncMode};
pub use argocd::{ArgoCd, ExposeKind, Install, Issuer, SsoKind};
pub use clouds::{
    Account, AssumedRole, Aws, AwsAuth, Azure, AzureAuth, Clouds, Gcp, GcpAuth, Terraform,
};
pub use conventions::{Check, Ci, CiKind, Patch};
pub use environments::{DEFAULT_CONFIG, Environment};
pub use file::SpecFile;
pub use least_privilege::{LeastPrivilege, Restriction};
pub use placement::{Placement, WILDCARD};
pub use repo::{Repo, RepoAuth};
pub use secrets::{Secrets, Store, StoreAuth};
pub use setting::Setting;
pub use validate::{check_environment_name, check_value, credential_warnings};

pub const FILE_NAME: &str = "planewright.yaml";
pub const FORMAT: u32 = 1;
/// What to do about a Git conflict in the spec.
pub const CONFLICT_HINT: &str = "keep what both sides add, each entry with all of its keys, and remove the markers: \
    an app or environment that is left out gets deleted. Then run `planewright regenerate`";

/// A GitOps platform, from which planewright renders a repository.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Spec {
    /// The version of this file's format.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// The platform's name. It also starts the cloud names of new resources.
    pub name: DnsName,
    /// The Git repository that Argo CD reads.
    pub repo: Repo,
    /// Folders of the organisation's own components, which are used like the built-in ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub catalogs: Vec<RelativePath>,
    /// How Argo CD is installed and reached.
    #[serde(default, skip_serializing_if = "is_default")]
    pub argocd: ArgoCd,
    /// The Application that syncs the add-ons and `argocd.expose`. `init` writes the newer choice. Absent: `expose-bootstrap`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub addons_parent: Option<AddonsParent>,
    /// How Crossplane is installed.
    #[serde(default)]
    pub crossplane: Crossplane,
    /// Limits on what apps, resources and people may do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub least_privilege: LeastPrivilege,
    /// The providers to install, and the account that each uses by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clouds: Clouds,
    /// Write a first resource for each cloud into the first environment. These cost money.
    #[serde(default, skip_serializing_if = "is_default")]
    pub examples: bool,
    /// The platform's own APIs, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub apis: IndexMap<Label, Api>,
    /// The store from which External Secrets fetches credentials. Absent: they are created at bootstrap.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Secrets>,
    /// The environments, by name. Absent: one, named `dev`.
    #[serde(default = "environments::only_dev", skip_serializing_if = "environments::is_only_dev")]
    pub environments: IndexMap<Label, Environment>,
    /// The apps, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub apps: IndexMap<Label, App>,
    /// The catalog's add-ons to install: a list of names, or a map from each name to its parameters. Without them, `argocd.expose` takes Traefik and cert-manager as present.
    #[serde(default, skip_serializing_if = "Addons::is_empty")]
    pub addons: Addons,
    /// A pipeline that checks every change and proposes upgrades.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub ci: Option<Ci>,
    /// First versions, by pin. After that the manifests own them; raising one here raises the pin.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<Label, VersionText>,
    /// The organisation's conventions, laid over every render.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<Patch>,
    /// A folder of the organisation's own Jinja templates (`*.j2`), rendered along with the built-in ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub templates: Option<RelativePath>,
    /// With `false`, README.md is the user's own and the manual is PLATFORM.md. Absent: `true`.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub readme: bool,
    /// Where an adopted repository's names and paths differ, by the part's usual name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub layout: IndexMap<PartName, Placement>,
    /// Settings for `planewright check`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Check,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Crossplane {
    /// Its namespace. Absent: `crossplane-system`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<Label>,
    /// Which kinds resources use. Crossplane 1 has only `cluster`. Absent: `namespaced`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    /// Providers beside the clouds': the catalog's by name, with config and RBAC, and any other by its package and first version.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub providers: Vec<ProviderReference>,
    /// Composition functions, without `function-`. One that the catalog lacks needs a version.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<Label>,
    /// Another package host and organisation for the functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registry: Option<Registry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Namespaced,
    Cluster,
}

impl Crossplane {
    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("crossplane-system")
    }

    pub fn registry(&self) -> &str {
        self.registry.as_deref().unwrap_or(crate::catalog::REGISTRY)
    }

    pub fn is_namespaced(&self) -> bool {
        self.scope != Some(Scope::Cluster)
    }
}

impl Spec {
    pub fn restricts(&self, restriction: Restriction) -> bool {
        self.least_privilege.get(restriction) == Some(true)
    }

    /// Whether Argo CD's own user `admin` can sign in.
    pub fn has_admin(&self) -> bool {
        self.argocd.sso.is_none() || !self.restricts(Restriction::Admin)
    }

    /// The spec as data, with the sections and defaults that a template would otherwise have to guess.
    pub fn for_templates(&self) -> serde_json::Value {
        let mut data = json!(self);
        for key in ["argocd", "clouds", "apis", "apps"] {
            data[key] = data.get(key).cloned().unwrap_or_else(|| json!({}));
        }
        data["argocd"]["namespace"] = json!(self.argocd.namespace());
        data["crossplane"]["namespace"] = json!(self.crossplane.namespace());
        data["environments"] = json!(self.environments);
        for (name, environment) in &self.environments {
            data["environments"][&**name]["protect"] = json!(environment.protect);
            data["environments"][&**name]["developers"] = json!(environment.developers);
        }
        data
    }

    pub fn json_schema() -> String {
        let schema = schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Self>();
        format!("{:#}\n", schema.as_value())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn yes() -> bool {
    true
}

fn is_true(value: &bool) -> bool {
    *value
}

/// A key with nothing after it (`aws:`) asks for the defaults. As a plain `Option` it would vanish.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A choice's name as the spec spells it.
pub fn spelling(choice: &impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}
