//! An Azure service principal with a client secret.

use serde_json::{Map, Value};

use super::formats::{self, Content};
use super::{pairs, variables};
use crate::error::Result;

/// The keys of the secret store's Secret.
pub const KEYS: [&str; 2] = ["AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET"];

/// Each field as Crossplane names it, as `az` does without `--json-auth`, and as a variable does
/// after `AZURE_` or `ARM_`.
pub const FIELDS: [(&str, &str, &str); 4] = [
    ("clientId", "appId", "CLIENT_ID"),
    ("clientSecret", "password", "CLIENT_SECRET"),
    ("tenantId", "tenant", "TENANT_ID"),
    ("subscriptionId", "subscription", "SUBSCRIPTION_ID"),
];
pub const PREFIXES: [&str; 2] = ["AZURE", "ARM"];

const HINT: &str = "save what `az ad sp create-for-rbac --json-auth` prints, and nothing else";

/// In Crossplane's shape, with whatever endpoints it came with.
pub struct Principal(Map<String, Value>);

impl Principal {
    pub fn read(text: &str) -> Result<Self> {
        if text.contains('{') || !text.contains('=') {
            let given = formats::json_object(text, HINT)?;
            if !given.contains_key("appId") {
                return Ok(Self(given));
            }
            return Ok(Self::gather(|(name, short, _)| {
                given.get(name).or(given.get(short)).cloned()
            }));
        }
        let given = pairs::sections(text, HINT)?.swap_remove("default").unwrap_or_default();
        Ok(Self::gather(|(.., suffix)| {
            let value = |prefix| given.get(&format!("{prefix}_{suffix}").to_lowercase());
            PREFIXES.into_iter().find_map(value).map(|value| value.as_str().into())
        }))
    }

    fn gather(value: impl Fn((&str, &str, &str)) -> Option<Value>) -> Self {
        Self(
            FIELDS
                .into_iter()
                .filter_map(|field| Some((field.0.to_owned(), value(field)?)))
                .collect(),
        )
    }

    fn field(&self, name: &str, hint: &str) -> Result<String> {
        pairs::word(name, self.0.get(name).and_then(Value::as_str), hint).map(str::to_owned)
    }

    pub fn into_variables(self) -> Result<Content> {
        let (id, secret) = (self.field("clientId", HINT)?, self.field("clientSecret", HINT)?);
        let data = KEYS.into_iter().map(str::to_owned).zip([id, secret.clone()]).collect();
        Ok(Content { data, sensitive: vec![secret], expires: false })
    }

    pub fn into_json(mut self, key: &str, is_default_account: bool) -> Result<Content> {
        let [.., (subscription, _, suffix)] = FIELDS;
        let mut add_it = format!("add \"{subscription}\" to it, from `az account show --query id`");
        if is_default_account {
            add_it += ", or set AZURE_SUBSCRIPTION_ID";
            if let Some(id) =
                PREFIXES.iter().find_map(|it| variables::get(&format!("{it}_{suffix}")))
            {
                self.0.entry(subscription).or_insert(id.into());
            }
        }
        for (name, ..) in FIELDS {
            let value = self.field(name, if name == subscription { &add_it } else { HINT })?;
            self.0.insert(name.to_owned(), value.into());
        }
        let secret = self.field("clientSecret", HINT)?;
        Ok(Content::file(key, format!("{:#}\n", Value::Object(self.0)), vec![secret]))
    }
}
