//! The spec's `secrets`.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validate::{Keys, refuse};
use super::{Clouds, is_default, spelling};
use crate::catalog::authentication::{self, Method};
use crate::error::Result;
use crate::names::{AwsRegion, GcpProject, GcpServiceAccount, HttpsUrl, RoleArn, Uuid, Word};
use crate::text;

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Secrets {
    /// The kind of store.
    pub store: Store,
    /// How the operator authenticates to it. Absent: `secret`, the one Secret that is created at bootstrap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auth: StoreAuth,
    /// Secrets Manager's region. Absent: that of `clouds.aws`.
    pub region: Option<AwsRegion>,
    /// The role that may read Secrets Manager, for `irsa`.
    pub role_arn: Option<RoleArn>,
    /// The address of the Key Vault or the Vault server.
    pub url: Option<HttpsUrl>,
    /// The Key Vault's directory.
    pub tenant_id: Option<Uuid>,
    /// The identity that may read the Key Vault, for `workload-identity`.
    pub client_id: Option<Uuid>,
    /// Secret Manager's project. Absent: that of `clouds.gcp`.
    pub project: Option<GcpProject>,
    /// The Google service account that may read Secret Manager, for `workload-identity`.
    pub service_account: Option<GcpServiceAccount>,
    /// Where Vault's key-value engine (version 2) is mounted. Absent: `secret`.
    pub path: Option<Word>,
    /// The Vault role, for `kubernetes`. Absent: `external-secrets`.
    pub role: Option<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Store {
    AwsSecretsManager,
    AzureKeyVault,
    GcpSecretManager,
    Vault,
    Doppler,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StoreAuth {
    #[default]
    Secret,
    Irsa,
    PodIdentity,
    WorkloadIdentity,
    Kubernetes,
}

impl Secrets {
    pub fn project<'s>(&'s self, clouds: &'s Clouds) -> Option<&'s str> {
        self.project.as_deref().or(clouds.gcp.as_ref().and_then(|gcp| gcp.project.as_deref()))
    }

    /// What the catalog says of its `auth`, if the store has that method.
    pub fn method(&self) -> Option<&'static Method> {
        authentication::of_secret_store(&spelling(&self.store))?.get(&spelling(&self.auth))
    }

    pub(super) fn validate(&self, clouds: &Clouds) -> Result<()> {
        let store = spelling(&self.store);
        let choice = format!("`{store}` with `auth: {}`", spelling(&self.auth));
        let Some(method) = self.method() else {
            let methods = authentication::of_secret_store(&store).into_iter().flatten();
            let names: Vec<_> = methods.map(|(name, _)| format!("`{name}`")).collect();
            let hint = format!("this store takes {}", text::join_and(&names));
            return refuse("secrets.auth", format!("there is no {choice}"), hint);
        };
        let keys = Keys::of("secrets", self, choice);
        let allowed: Vec<_> = method.keys().chain(["store", "auth"]).collect();
        keys.need(method.needs.keys())?.allow_only(&allowed)?;
        if self.store == Store::GcpSecretManager && self.project(clouds).is_none() {
            keys.need(["project"])?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalog_has_each_store_with_the_default_method_first() {
        for store in Store::value_variants().iter().map(spelling) {
            let methods = authentication::of_secret_store(&store).expect(&store);
            assert_eq!(methods.keys().next(), Some(&spelling(&StoreAuth::default())), "{store}");
        }
    }
}
