//! The spec's `secrets`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validate::{Keys, refuse};
use super::{Clouds, is_default, spelling};
use crate::error::Result;
use crate::names::{AwsRegion, GcpProject, GcpServiceAccount, HttpsUrl, RoleArn, Uuid, Word};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Secrets {
    /// The kind of store.
    pub store: Store,
    /// How the operator signs in to it. Absent: `secret`, the one Secret that is created at bootstrap.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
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

    pub(super) fn validate(&self, clouds: &Clouds) -> Result<()> {
        use StoreAuth::{Irsa, Kubernetes, PodIdentity, Secret, WorkloadIdentity};
        let choice = format!("`{}` with `auth: {}`", spelling(&self.store), spelling(&self.auth));
        let (needed, optional): (&[&str], &[&str]) = match (self.store, self.auth) {
            (Store::AwsSecretsManager, Secret | PodIdentity) => (&[], &["region"]),
            (Store::AwsSecretsManager, Irsa) => (&["roleArn"], &["region"]),
            (Store::AzureKeyVault, Secret) => (&["url", "tenantId"], &[]),
            (Store::AzureKeyVault, WorkloadIdentity) => (&["url", "tenantId", "clientId"], &[]),
            (Store::GcpSecretManager, Secret) => (&[], &["project"]),
            (Store::GcpSecretManager, WorkloadIdentity) => (&["serviceAccount"], &["project"]),
            (Store::Vault, Secret) => (&["url"], &["path"]),
            (Store::Vault, Kubernetes) => (&["url"], &["path", "role"]),
            (Store::Doppler, Secret) => (&[], &[]),
            _ => {
                let hint = "every store takes `secret`; AWS also `irsa` and `pod-identity`, Azure and GCP \
                            `workload-identity`, Vault `kubernetes`";
                return refuse("secrets.auth", format!("there is no {choice}"), hint);
            }
        };
        let keys = Keys::of("secrets", self, choice);
        keys.need(needed)?.allow_only(&[needed, optional, &["store", "auth"]].concat())?;
        if self.store == Store::GcpSecretManager && self.project(clouds).is_none() {
            keys.need(&["project"])?;
        }
        Ok(())
    }
}
