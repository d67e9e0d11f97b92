//! How a provider authenticates to an account, and what its pod and the cloud need for that.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::accounts::{Owned, SecretRef};
use crate::catalog::{Cloud, Series};
use crate::spec::{Account, AssumedRole};

/// Where a state backend's own key is.
pub const STATE_SECRET: &str = "terraform-state";
pub const STATE_KEY: &str = "accessKey";

#[derive(Serialize)]
pub struct Authentication<'a> {
    pub account: Account<'a>,
    pub region: Option<&'a str>,
    /// The ProviderConfig's `credentials.source`.
    pub source: &'static str,
    pub secret: Option<SecretRef>,
    /// The role, client or service account that it acts as without a key.
    pub identity: Option<&'a str>,
    pub token_file: Option<String>,
    /// The AWS roles that it then assumes.
    pub chain: Vec<AssumedRole>,
    #[serde(skip)]
    pub trusts: Vec<Trust<'a>>,
}

/// What a Terraform state backend needs to authenticate. It reads no `provider` block.
#[derive(Default)]
pub struct BackendAccess {
    /// The setting that names a file with the account's credentials.
    pub file_setting: Option<&'static str>,
    pub settings: Vec<(&'static str, Value)>,
    /// Entries of the container's `env`, for what the backend has no settings for.
    pub variables: Vec<Value>,
    /// What the user has to put in [`STATE_SECRET`], if the backend reads that.
    pub own_key: Option<&'static str>,
}

/// An identity, and whom the cloud has to let use it.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Trust<'a> {
    pub method: TrustMethod,
    pub identity: Option<&'a str>,
    /// The identity that it is reached from, or the project of a GKE cluster.
    pub via: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrustMethod {
    AwsOidc,
    AwsPodIdentity,
    AwsAssumeRole,
    AzureFederated,
    AzureManaged,
    GcpWorkload,
    GcpImpersonation,
    Vault,
}

/// A provider's pod. It has one identity a cloud, however many accounts it serves.
#[derive(Default, Serialize)]
pub struct Pod<'a> {
    pub annotations: IndexMap<&'static str, &'a str>,
    pub labels: IndexMap<&'static str, &'static str>,
    pub tokens: Vec<Token>,
    /// Entries of its container's `env`.
    pub variables: Vec<Value>,
    #[serde(skip)]
    pub trusts: Vec<Trust<'a>>,
    /// The version of the provider family that runs in it. Terraform's pod has none.
    #[serde(skip)]
    pub family_series: Option<Series>,
}

#[derive(Serialize)]
pub struct Token {
    volume: String,
    folder: String,
    audience: &'static str,
}

impl<'a> Authentication<'a> {
    /// With the account's Secret. A keyless method starts from this too.
    pub(super) fn with_secret(owned: Owned<'a>) -> Self {
        Self {
            account: owned.account,
            region: owned.account.region(),
            source: "Secret",
            secret: owned.secret(),
            identity: None,
            token_file: None,
            chain: Vec::new(),
            trusts: Vec::new(),
        }
    }

    pub(super) fn keyless(owned: Owned<'a>, source: &'static str, trust: Trust<'a>) -> Self {
        Self { source, identity: trust.identity, trusts: vec![trust], ..Self::with_secret(owned) }
    }
}

impl<'a> Trust<'a> {
    pub fn new(method: TrustMethod, identity: Option<&'a str>) -> Self {
        Self { method, identity, via: None }
    }

    /// Whether it is a ServiceAccount that the cloud trusts, and not a node or another identity.
    pub fn names_service_account(&self) -> bool {
        use TrustMethod::{AwsAssumeRole, AzureManaged, GcpImpersonation};
        !matches!(self.method, AwsAssumeRole | AzureManaged | GcpImpersonation)
    }
}

impl<'a> Pod<'a> {
    pub fn needs_runtime_config(&self) -> bool {
        !self.variables.is_empty() || self.trusts.iter().any(Trust::names_service_account)
    }

    /// The identity of the pod's ServiceAccount. The first account to ask gives it its own.
    pub(super) fn identity(
        &mut self,
        annotation: &'static str,
        own: Option<&'a str>,
    ) -> Option<&'a str> {
        Some(self.annotations.entry(annotation).or_insert(own?))
    }

    /// Returns the path of the token.
    pub(super) fn mount_token(&mut self, cloud: Cloud, audience: &'static str) -> String {
        let folder = format!("/var/run/secrets/crossplane/{cloud}");
        let path = format!("{folder}/token");
        if self.tokens.iter().all(|token| token.folder != folder) {
            self.tokens.push(Token { volume: format!("{cloud}-token"), folder, audience });
        }
        path
    }
}
