//! An AWS access key.

use super::data::SecretData;
use super::fields::{self, Pairs};
use crate::error::{Error, Result};

/// The variables that make up a key. An INI file has the same names in lower case.
pub const KEYS: [&str; 2] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];
pub const SESSION_TOKEN: &str = "AWS_SESSION_TOKEN";

const HINT: &str =
    "write `aws_access_key_id = …` and `aws_secret_access_key = …` under `[default]`";

/// Values by their variables' names.
pub struct Key(Vec<(String, String)>);

impl Key {
    /// Reads one profile, so that the others in a whole `~/.aws/credentials` never reach the cluster.
    pub fn read(text: &str) -> Result<Self> {
        let profiles = fields::sections(text, HINT)?;
        let none = Pairs::new();
        let profile = match profiles.get("default") {
            Some(profile) => profile,
            None if profiles.len() <= 1 => profiles.values().next().unwrap_or(&none),
            None => return Err(Error::input("has several profiles, and no `[default]`").hint(HINT)),
        };
        let value = |name: &str| profile.get(&name.to_lowercase()).map(String::as_str);
        let is_temporary = value(KEYS[0]).is_some_and(|id| id.starts_with("ASIA"))
            || value(SESSION_TOKEN).is_some_and(|token| !token.is_empty());
        let names = KEYS.into_iter().chain(is_temporary.then_some(SESSION_TOKEN));
        let pair = |name: &str| {
            Ok((name.to_owned(), fields::word(&name.to_lowercase(), value(name), HINT)?.to_owned()))
        };
        names.map(pair).collect::<Result<_>>().map(Self)
    }

    /// The store names the keys that it reads, and so cannot take a session token only now and then.
    pub fn for_secret_store(&self) -> Result<SecretData> {
        let content = self.as_variables();
        if content.expires {
            return Err(Error::input("is a temporary key, which the secret store cannot use").hint(
                "give it an IAM user's access key, or set secrets.auth to `irsa` or `pod-identity`",
            ));
        }
        Ok(content)
    }

    fn as_variables(&self) -> SecretData {
        SecretData {
            data: self.0.clone(),
            sensitive: self.0.iter().map(|(_, value)| value.clone()).collect(),
            expires: self.0.len() > KEYS.len(),
        }
    }

    pub fn as_ini(&self, key: &str) -> SecretData {
        let lines =
            self.0.iter().map(|(name, value)| format!("{} = {value}\n", name.to_lowercase()));
        let ini = format!("[default]\n{}", lines.collect::<String>());
        SecretData { data: vec![(key.to_owned(), ini)], ..self.as_variables() }
    }
}
