//! The cloud accounts, and the ProviderConfigs that use them.

use indexmap::IndexMap;
use serde::Serialize;

use crate::catalog::Cloud;
use crate::spec::{Account, Clouds, Spec};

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
    pub spec: &'a Spec,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct SecretRef {
    pub name: String,
    pub namespace: String,
    pub key: String,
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
        let spec = self.spec;
        let default =
            spec.clouds.get(cloud).map(|account| Owned { account, environment: None, spec });
        let own = self.own.iter().filter_map(move |(name, clouds)| {
            clouds.get(cloud).map(|account| Owned { account, environment: Some(name), spec })
        });
        default.into_iter().chain(own)
    }

    /// The account that the config of this name uses.
    pub fn behind(&self, cloud: Cloud, config: &str) -> Option<Owned<'_>> {
        self.all(cloud)
            .find(|owned| owned.environment == Some(config))
            .or_else(|| self.all(cloud).next())
    }

    /// The account that Terraform's state backend uses, unless its settings say how to authenticate.
    pub fn of_backend(&self) -> Option<Owned<'_>> {
        let backend = self.spec.clouds.terraform.as_ref()?.backend.as_ref()?;
        self.all(backend.cloud().filter(|_| !backend.has_own_authentication())?).next()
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
        let given = self.account.secret()?;
        let usual = SecretRef::usual(self.spec, self.account.cloud(), self.environment);
        Some(SecretRef {
            name: given.name.map_or(usual.name, str::to_owned),
            namespace: given.namespace.map_or(usual.namespace, str::to_owned),
            key: given.key.map_or(usual.key, str::to_owned),
        })
    }
}

impl SecretRef {
    /// Where an account's credentials are unless the spec says otherwise.
    pub fn usual(spec: &Spec, cloud: Cloud, environment: Option<&str>) -> Self {
        let suffix = environment.map(|name| format!("-{name}")).unwrap_or_default();
        Self {
            name: format!("{cloud}-credentials{suffix}"),
            namespace: spec.crossplane.namespace().to_owned(),
            key: "credentials".to_owned(),
        }
    }
}
