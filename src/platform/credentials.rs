//! The Secrets that a platform needs and that must stay out of Git. The manual and `bootstrap` share this list.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;

use super::accounts::{Accounts, SecretRef};
use super::authentication::{Pod, STATE_KEY, STATE_SECRET};
use super::clouds;
use super::id::{PartId, ProviderId};
use super::parts::Part;
use crate::catalog::Cloud;
pub use crate::catalog::authentication::Format;
use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::spec::{RepoAuth, Spec, Store, StoreAuth};

pub const GIT_CREDENTIALS_SECRET: &str = "git-credentials";
pub const GIT_CREDENTIALS_KEY: &str = ".git-credentials";
pub const SSO_SECRET: &str = "argocd-sso";
pub const SSO_KEY: &str = "clientSecret";
pub const STORE_SECRET: &str = "secret-store-credentials";
pub const REPO_SECRET: &str = "repo-credentials";

#[derive(Clone, Debug, Serialize)]
pub struct Credential {
    /// What `--secret`, the file and the store call it: the Secret's name, unless that is taken.
    pub name: String,
    /// The Secret's name. Several accounts may each have a key in one.
    pub secret: String,
    pub namespace: String,
    /// The key that contains the file. Without one, each `NAME=value` line is a key.
    pub key: Option<String>,
    pub format: Format,
    pub purpose: String,
    /// What the manual calls the file.
    pub file: String,
    /// Further keys, which are no secret.
    pub fields: IndexMap<&'static str, String>,
    pub labels: IndexMap<&'static str, &'static str>,
    /// Its name in the secret store, if External Secrets fetches it.
    pub store_key: Option<String>,
    /// The environment whose own account it opens.
    pub environment: Option<String>,
}

impl Credential {
    fn new(
        name: &str,
        namespace: &str,
        key: Option<&str>,
        format: Format,
        purpose: impl Into<String>,
    ) -> Self {
        let extension = match format {
            Format::AwsIni => "ini",
            Format::AwsEnv | Format::AzureEnv => "env",
            Format::AzureJson | Format::GcpKey => "json",
            Format::SshKey | Format::GithubAppKey => "key",
            Format::GitCredentials | Format::Token => "txt",
        };
        Self {
            name: name.to_owned(),
            secret: name.to_owned(),
            namespace: namespace.to_owned(),
            key: key.map(str::to_owned),
            format,
            purpose: purpose.into(),
            file: format!("{name}.{extension}"),
            fields: IndexMap::new(),
            labels: IndexMap::new(),
            store_key: None,
            environment: None,
        }
    }

    fn place(&self) -> (&str, &str, Option<&str>) {
        (&self.namespace, &self.secret, self.key.as_deref())
    }
}

/// The credentials of each Secret.
pub fn by_secret<'c>(all: impl IntoIterator<Item = &'c Credential>) -> Vec<Vec<&'c Credential>> {
    let mut secrets: IndexMap<_, Vec<_>> = IndexMap::new();
    for credential in all {
        secrets.entry((&credential.namespace, &credential.secret)).or_default().push(credential);
    }
    secrets.into_values().collect()
}

/// What each part needs. Those that no store can supply come first, since they open Git and the store.
pub(super) fn of_parts(spec: &Spec, accounts: &Accounts, parts: &[Part]) -> Vec<Credential> {
    let (mut first, mut fetchable, mut sso) = (Vec::new(), Vec::new(), None);
    for part in parts {
        match part.id {
            PartId::Root => first.extend(of_repository(spec)),
            PartId::SecretStore => first.extend(of_store(spec)),
            PartId::ArgoCd => sso = of_single_sign_on(spec),
            PartId::ProviderConfigs(ProviderId::Cloud(Cloud::Terraform)) => {
                fetchable.extend(of_modules(spec).into_iter().chain(of_state(spec)));
            }
            PartId::ProviderConfigs(ProviderId::Cloud(cloud)) => {
                add_accounts(accounts, cloud, &mut fetchable);
            }
            _ => {}
        }
    }
    // One for each key, however many accounts read it.
    let mut seen = HashSet::new();
    fetchable.retain(|it| seen.insert((it.namespace.clone(), it.secret.clone(), it.key.clone())));
    fetchable.extend(sso);
    if let Some(secrets) = &spec.secrets {
        for credential in &mut fetchable {
            let key = format!("{}-{}", spec.name, credential.name).replace('.', "-");
            credential.store_key = Some(if secrets.store == Store::Doppler {
                key.to_uppercase().replace('-', "_")
            } else {
                key
            });
        }
    }
    [first, fetchable].concat()
}

/// A sentence on each account that would read another cloud's credentials.
pub fn clashes(spec: &Spec) -> Vec<String> {
    let (accounts, mut all) = (Accounts::of(spec), Vec::new());
    Cloud::all().for_each(|cloud| add_accounts(&accounts, cloud, &mut all));
    let clash = |credential: &Credential| {
        let first = all.iter().find(|it| it.place() == credential.place())?;
        let (secret, key) = (&first.secret, first.key.as_ref()?);
        (first.format != credential.format).then(|| {
            format!(
                "{} cannot authenticate: the key `{key}` of the Secret `{secret}` is that of {}; \
                 give it a secretKey of its own",
                credential.purpose, first.purpose
            )
        })
    };
    all.iter().filter_map(clash).collect()
}

fn add_accounts(accounts: &Accounts, cloud: Cloud, credentials: &mut Vec<Credential>) {
    let Some(format) = cloud.accounts().map(|facts| facts.credentials_format) else { return };
    for owned in accounts.all(cloud) {
        let Some(SecretRef { name: secret, namespace, key }) = owned.secret() else { continue };
        let (suffix, purpose) = match owned.environment {
            Some(it) => (format!("{cloud}-{it}"), format!("the {} account of {it}", cloud.title())),
            None => (cloud.to_string(), format!("the {} account", cloud.title())),
        };
        let is_taken = credentials.iter().any(|listed| listed.name == secret);
        let name = if is_taken { format!("{secret}-{suffix}") } else { secret.clone() };
        credentials.push(Credential {
            secret,
            environment: owned.environment.map(str::to_owned),
            ..Credential::new(&name, &namespace, Some(&key), format, purpose)
        });
    }
}

fn of_modules(spec: &Spec) -> Option<Credential> {
    spec.clouds.terraform.as_ref().filter(|terraform| terraform.reads_git_credentials())?;
    let (namespace, key) = (spec.crossplane.namespace(), Some(GIT_CREDENTIALS_KEY));
    let purpose = "access to private Terraform modules";
    Some(Credential::new(GIT_CREDENTIALS_SECRET, namespace, key, Format::GitCredentials, purpose))
}

fn of_single_sign_on(spec: &Spec) -> Option<Credential> {
    let (namespace, purpose) = (spec.argocd.namespace(), "the single sign-on client's secret");
    spec.argocd.sso.as_ref().map(|_| Credential {
        labels: IndexMap::from([("app.kubernetes.io/part-of", "argocd")]),
        ..Credential::new(SSO_SECRET, namespace, Some(SSO_KEY), Format::Token, purpose)
    })
}

/// A key of its own for Terraform's state backend, if that cannot use its account's.
fn of_state(spec: &Spec) -> Option<Credential> {
    let accounts = Accounts::of(spec);
    let authentication = clouds::authenticate(accounts.of_backend()?, &mut Pod::default())?;
    let purpose = clouds::backend_access(&authentication).own_key?;
    let namespace = spec.crossplane.namespace();
    Some(Credential::new(STATE_SECRET, namespace, Some(STATE_KEY), Format::Token, purpose))
}

fn of_repository(spec: &Spec) -> Option<Credential> {
    let repo = &spec.repo;
    let mut fields = IndexMap::from([("type", "git".to_owned()), ("url", repo.url.to_string())]);
    let (key, format) = match repo.auth() {
        RepoAuth::None => return None,
        RepoAuth::Ssh => ("sshPrivateKey", Format::SshKey),
        RepoAuth::Token => {
            fields.insert("username", "x-token-auth".to_owned());
            ("password", Format::Token)
        }
        RepoAuth::GithubApp => {
            if let Some((app, installation)) = repo.app_id.zip(repo.installation_id) {
                fields.extend([
                    ("githubAppID", app.to_string()),
                    ("githubAppInstallationID", installation.to_string()),
                ]);
            }
            if repo.url.host() != "github.com" {
                fields.insert(
                    "githubAppEnterpriseBaseUrl",
                    format!("https://{}/api/v3", repo.url.host()),
                );
            }
            ("githubAppPrivateKey", Format::GithubAppKey)
        }
    };
    Some(Credential {
        fields,
        labels: IndexMap::from([("argocd.argoproj.io/secret-type", "repository")]),
        ..Credential::new(
            REPO_SECRET,
            spec.argocd.namespace(),
            Some(key),
            format,
            "Argo CD's access to this repository",
        )
    })
}

fn of_store(spec: &Spec) -> Option<Credential> {
    let secrets = spec.secrets.as_ref().filter(|secrets| secrets.auth == StoreAuth::Secret)?;
    let (key, format) = match secrets.store {
        Store::AwsSecretsManager => (None, Format::AwsEnv),
        Store::AzureKeyVault => (None, Format::AzureEnv),
        Store::GcpSecretManager => (Some("credentials"), Format::GcpKey),
        Store::Vault | Store::Doppler => (Some("token"), Format::Token),
    };
    Some(Credential::new(
        STORE_SECRET,
        EXTERNAL_SECRETS,
        key,
        format,
        "read access to the secret store",
    ))
}
