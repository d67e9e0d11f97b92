//! The cloud accounts, how a provider signs in to each, and the identity that its pod needs for that.

use indexmap::IndexMap;
use serde::Serialize;

use crate::catalog::Cloud;
use crate::catalog::annotations::{AWS_ROLE, AZURE_CLIENT, GCP_ACCOUNT};
use crate::spec::{Account, AssumedRole, Aws, AwsAuth, Azure, AzureAuth, Clouds, Gcp, Spec};

pub const DEFAULT: &str = crate::spec::DEFAULT_CONFIG;

pub struct Accounts<'s> {
    spec: &'s Spec,
    /// Each environment's own accounts, with what they inherit.
    own: IndexMap<&'s str, Clouds>,
}

/// A cloud account, and the environment that it belongs to if it is not the default one.
#[derive(Clone, Copy)]
pub struct Owned<'a> {
    pub account: Account<'a>,
    pub environment: Option<&'a str>,
    /// Crossplane's namespace.
    home: &'a str,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct SecretRef {
    pub name: String,
    pub namespace: String,
    pub key: String,
}

/// How a ProviderConfig signs in.
#[derive(Serialize)]
pub struct SignIn<'a> {
    pub account: Account<'a>,
    pub region: Option<&'a str>,
    /// Its `credentials.source`.
    pub source: &'static str,
    pub secret: Option<SecretRef>,
    /// The role, client or service account that it signs in as without a key.
    pub identity: Option<&'a str>,
    pub token_file: Option<String>,
    /// The AWS roles that it then assumes.
    pub chain: Vec<AssumedRole>,
    #[serde(skip)]
    pub trust: Option<Trust>,
}

/// What the cloud has to believe for a keyless sign-in to work.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trust {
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
    pub variables: Vec<serde_json::Value>,
    #[serde(skip)]
    pub needs_service_account: bool,
    /// Whether the provider cannot find the token that Azure's webhook mounts.
    #[serde(skip)]
    mounts_azure_token: bool,
}

#[derive(Serialize)]
pub struct Token {
    volume: String,
    folder: String,
    audience: &'static str,
}

impl<'s> Accounts<'s> {
    pub fn of(spec: &'s Spec) -> Self {
        let own = spec
            .environments
            .iter()
            .map(|(name, it)| (&**name, it.clouds.inheriting(&spec.clouds)));
        Self { spec, own: own.collect() }
    }

    /// A cloud's accounts, the default one first.
    pub fn all(&self, cloud: Cloud) -> impl Iterator<Item = Owned<'_>> {
        let home = self.spec.crossplane.namespace();
        let default =
            self.spec.clouds.get(cloud).map(|account| Owned { account, environment: None, home });
        let own = self.own.iter().filter_map(move |(name, clouds)| {
            clouds.get(cloud).map(|account| Owned { account, environment: Some(name), home })
        });
        default.into_iter().chain(own)
    }

    /// The account that the config of this name uses.
    pub fn behind(&self, cloud: Cloud, config: &str) -> Option<Owned<'_>> {
        self.all(cloud)
            .find(|owned| owned.environment == Some(config))
            .or_else(|| self.all(cloud).next())
    }

    pub fn is_own(&self, cloud: Cloud, environment: &str) -> bool {
        self.spec.environments.get(environment).is_some_and(|it| it.has_own_account(cloud))
    }

    /// The name of the config that an environment's resources use.
    pub fn config_for<'a>(&self, cloud: Cloud, environment: &'a str) -> &'a str {
        if self.is_own(cloud, environment) { environment } else { DEFAULT }
    }

    /// The names of a cloud's configs. With an API, every environment has one, so that a Composition
    /// can choose by namespace and need not change when an environment is added.
    pub fn configs(&self, cloud: Cloud) -> Vec<&'s str> {
        let has_api = self.spec.apis.values().any(|api| api.cloud == cloud);
        let environments =
            self.own.keys().copied().filter(|name| has_api || self.is_own(cloud, name));
        [DEFAULT].into_iter().chain(environments).collect()
    }
}

impl Owned<'_> {
    pub fn secret(self) -> Option<SecretRef> {
        let [name, namespace, key] = self.account.secret()?;
        let suffix =
            self.environment.map(|environment| format!("-{environment}")).unwrap_or_default();
        Some(SecretRef {
            name: name.map_or_else(
                || format!("{}-credentials{suffix}", self.account.cloud()),
                str::to_owned,
            ),
            namespace: namespace.unwrap_or(self.home).to_owned(),
            key: key.unwrap_or("credentials").to_owned(),
        })
    }
}

impl<'a> Pod<'a> {
    pub fn new(mounts_azure_token: bool) -> Self {
        Self { mounts_azure_token, ..Self::default() }
    }

    /// Signs in to an account, and equips the pod for it. The first account gets the pod's identity.
    pub fn sign_in(&mut self, owned: Owned<'a>) -> SignIn<'a> {
        let with_secret = SignIn {
            account: owned.account,
            region: owned.account.region(),
            source: "Secret",
            secret: owned.secret(),
            identity: None,
            token_file: None,
            chain: Vec::new(),
            trust: None,
        };
        let sign_in = match owned.account {
            Account::Aws(aws) => self.aws(aws, owned.environment.is_some(), with_secret),
            Account::Azure(azure) => self.azure(azure, with_secret),
            Account::Gcp(gcp) => self.gcp(gcp, with_secret),
            Account::Terraform(_) => with_secret,
        };
        self.needs_service_account |=
            sign_in.trust.is_some_and(|trust| trust != Trust::AzureManaged);
        sign_in
    }

    /// Whether `identity` is the one that the pod's ServiceAccount stands for.
    fn takes(&mut self, annotation: &'static str, identity: Option<&'a str>) -> bool {
        identity.is_some_and(|identity| {
            *self.annotations.entry(annotation).or_insert(identity) == identity
        })
    }

    fn mount_token(&mut self, cloud: Cloud, audience: &'static str) -> String {
        let folder = format!("/var/run/secrets/crossplane/{cloud}");
        if !self.tokens.iter().any(|token| token.folder == folder) {
            self.tokens.push(Token {
                volume: format!("{cloud}-token"),
                folder: folder.clone(),
                audience,
            });
        }
        format!("{folder}/token")
    }

    fn aws(&mut self, aws: &'a Aws, is_environments: bool, base: SignIn<'a>) -> SignIn<'a> {
        let role = aws.role_arn.as_deref();
        let assumed = aws
            .role_arn
            .iter()
            .map(|role| AssumedRole { role_arn: role.clone(), external_id: None });
        let whole_chain = assumed.chain(aws.assume_roles.iter().cloned()).collect();
        let as_role = SignIn {
            identity: role,
            chain: aws.assume_roles.clone(),
            trust: Some(Trust::AwsOidc),
            source: "WebIdentity",
            ..base
        };
        match aws.auth.unwrap_or_default() {
            AwsAuth::Secret => SignIn {
                source: "Secret",
                identity: None,
                chain: whole_chain,
                trust: None,
                ..as_role
            },
            AwsAuth::Irsa if self.takes(AWS_ROLE, role) => SignIn { source: "IRSA", ..as_role },
            // Another role trusts the same token directly, so no account is a way into another.
            AwsAuth::Irsa => as_role,
            AwsAuth::WebIdentity => SignIn {
                token_file: Some(self.mount_token(Cloud::Aws, "sts.amazonaws.com")),
                ..as_role
            },
            AwsAuth::PodIdentity => {
                let sign_in =
                    SignIn { source: "PodIdentity", trust: Some(Trust::AwsPodIdentity), ..as_role };
                if is_environments {
                    SignIn { identity: None, chain: whole_chain, ..sign_in }
                } else {
                    sign_in
                }
            }
        }
    }

    fn azure(&mut self, azure: &'a Azure, base: SignIn<'a>) -> SignIn<'a> {
        let identity = azure.client_id.as_deref();
        match azure.auth.unwrap_or_default() {
            AzureAuth::Secret => base,
            AzureAuth::WorkloadIdentity => {
                self.takes(AZURE_CLIENT, identity);
                self.labels.insert("azure.workload.identity/use", "true");
                let token_file = self
                    .mounts_azure_token
                    .then(|| self.mount_token(Cloud::Azure, "api://AzureADTokenExchange"));
                SignIn {
                    source: "OIDCTokenFile",
                    identity,
                    token_file,
                    trust: Some(Trust::AzureFederated),
                    ..base
                }
            }
            AzureAuth::ManagedIdentity => {
                let source = if identity.is_some() {
                    "UserAssignedManagedIdentity"
                } else {
                    "SystemAssignedManagedIdentity"
                };
                SignIn { source, identity, trust: Some(Trust::AzureManaged), ..base }
            }
        }
    }

    fn gcp(&mut self, gcp: &'a Gcp, base: SignIn<'a>) -> SignIn<'a> {
        let identity = gcp.service_account.as_deref();
        if base.secret.is_some() {
            base
        } else if self.takes(GCP_ACCOUNT, identity) {
            SignIn { source: "InjectedIdentity", identity, trust: Some(Trust::GcpWorkload), ..base }
        } else {
            SignIn {
                source: "ImpersonateServiceAccount",
                identity,
                trust: Some(Trust::GcpImpersonation),
                ..base
            }
        }
    }
}
