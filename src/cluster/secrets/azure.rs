//! An Azure service principal with a client secret.

use serde_json::{Map, Value};

use super::fields::{self, SecretData};
use crate::error::Result;

/// The keys of the secret store's Secret.
pub const KEYS: [&str; 2] = ["AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET"];

/// The names of one field of a principal.
#[derive(Clone, Copy)]
pub struct Field {
    crossplane: &'static str,
    /// What `az` calls it without `--json-auth`.
    az: &'static str,
    /// After one of the [`PREFIXES`].
    pub variable: &'static str,
}

const SUBSCRIPTION: Field =
    Field { crossplane: "subscriptionId", az: "subscription", variable: "SUBSCRIPTION_ID" };
pub const FIELDS: [Field; 4] = [
    Field { crossplane: "clientId", az: "appId", variable: "CLIENT_ID" },
    Field { crossplane: "clientSecret", az: "password", variable: "CLIENT_SECRET" },
    Field { crossplane: "tenantId", az: "tenant", variable: "TENANT_ID" },
    SUBSCRIPTION,
];
pub const PREFIXES: [&str; 2] = ["AZURE", "ARM"];

const HINT: &str = "save what `az ad sp create-for-rbac --json-auth` prints, and nothing else";

/// In Crossplane's shape, with whatever endpoints it came with.
pub struct Principal(Map<String, Value>);

impl Principal {
    pub fn read(text: &str) -> Result<Self> {
        if text.contains('{') || !text.contains('=') {
            let given = fields::json_object(text, HINT)?;
            if !given.contains_key("appId") {
                return Ok(Self(given));
            }
            let value = |field: Field| given.get(field.crossplane).or(given.get(field.az)).cloned();
            return Ok(Self::gather(value));
        }
        let given = fields::sections(text, HINT)?.swap_remove("default").unwrap_or_default();
        Ok(Self::gather(|Field { variable, .. }| {
            let value = |prefix| given.get(&format!("{prefix}_{variable}").to_lowercase());
            PREFIXES.into_iter().find_map(value).map(|value| value.as_str().into())
        }))
    }

    fn gather(value: impl Fn(Field) -> Option<Value>) -> Self {
        let entry = |field: Field| Some((field.crossplane.to_owned(), value(field)?));
        Self(FIELDS.into_iter().filter_map(entry).collect())
    }

    fn field(&self, name: &str, hint: &str) -> Result<String> {
        fields::word(name, self.0.get(name).and_then(Value::as_str), hint).map(str::to_owned)
    }

    pub fn into_variables(self) -> Result<SecretData> {
        let (id, secret) = (self.field("clientId", HINT)?, self.field("clientSecret", HINT)?);
        let data = KEYS.into_iter().map(str::to_owned).zip([id, secret.clone()]).collect();
        Ok(SecretData { data, sensitive: vec![secret], expires: false })
    }

    pub fn into_json(mut self, key: &str, is_default_account: bool) -> Result<SecretData> {
        let Field { crossplane: subscription, variable, .. } = SUBSCRIPTION;
        let mut add_it = format!("add \"{subscription}\" to it, from `az account show --query id`");
        if is_default_account {
            add_it += ", or set AZURE_SUBSCRIPTION_ID";
            let set = |prefix| fields::variable(&format!("{prefix}_{variable}"));
            if let Some(id) = PREFIXES.iter().find_map(set) {
                self.0.entry(subscription).or_insert(id.into());
            }
        }
        for Field { crossplane: name, .. } in FIELDS {
            let value = self.field(name, if name == subscription { &add_it } else { HINT })?;
            self.0.insert(name.to_owned(), value.into());
        }
        let secret = self.field("clientSecret", HINT)?;
        Ok(SecretData::file(key, format!("{:#}\n", Value::Object(self.0)), vec![secret]))
    }
}
