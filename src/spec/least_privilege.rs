//! The spec's `leastPrivilege`. `init` turns each on, and `improve` offers those that are absent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct LeastPrivilege {
    /// An environment's apps get no cluster-scoped kind but their Namespace and its `clusterKinds`. Absent: `false`.
    pub apps: Option<bool>,
    /// Argo CD's project `default` permits nothing. Absent: `false`.
    pub default_project: Option<bool>,
    /// With single sign-on, Argo CD's user `admin` is off. Absent: `false`.
    pub admin: Option<bool>,
    /// The API server refuses a resource that names another environment's ProviderConfig. Needs Kubernetes 1.30. Absent: `false`.
    pub accounts: Option<bool>,
    /// Developers read their environment's events, resources and Secrets, and delete nothing in a protected one. Absent: `false`.
    pub developers: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    Apps,
    DefaultProject,
    Admin,
    Accounts,
    Developers,
}

impl Restriction {
    pub const ALL: [Self; 5] =
        [Self::Apps, Self::DefaultProject, Self::Admin, Self::Accounts, Self::Developers];

    /// The spec's key, with dots.
    pub fn key(self) -> &'static str {
        match self {
            Self::Apps => "leastPrivilege.apps",
            Self::DefaultProject => "leastPrivilege.defaultProject",
            Self::Admin => "leastPrivilege.admin",
            Self::Accounts => "leastPrivilege.accounts",
            Self::Developers => "leastPrivilege.developers",
        }
    }
}

impl LeastPrivilege {
    /// What the spec says of a restriction, if anything.
    pub fn get(&self, restriction: Restriction) -> Option<bool> {
        match restriction {
            Restriction::Apps => self.apps,
            Restriction::DefaultProject => self.default_project,
            Restriction::Admin => self.admin,
            Restriction::Accounts => self.accounts,
            Restriction::Developers => self.developers,
        }
    }
}
