//! An AWS access key.

use super::fields::{self, Pairs, SecretData};
use crate::error::{Error, Result};

/// The variables that make up a key. An INI file has the same names in lower case.
pub const KEYS: [&str; 2] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];
pub const SESSION_TOKEN: &str = "AWS_SESSION_TOKEN";

const HINT: &str =
    "write `aws_access_key_id = …` and `aws_secret_access_key = …` under `[default]`";

/// Reads one profile, so that the others in a whole `~/.aws/credentials` never reach the cluster.
fn read(text: &str) -> Result<SecretData> {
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
    let data: Vec<(String, String)> = names.map(pair).collect::<Result<_>>()?;
    let sensitive = data.iter().map(|(_, value)| value.clone()).collect();
    Ok(SecretData { data, sensitive, expires: is_temporary })
}

/// The store names the keys that it reads, and so cannot take a session token only now and then.
pub fn for_secret_store(text: &str) -> Result<SecretData> {
    let content = read(text)?;
    if content.expires {
        let hint =
            "give it an IAM user's access key, or set secrets.auth to `irsa` or `pod-identity`";
        return Err(
            Error::input("is a temporary key, which the secret store cannot use").hint(hint)
        );
    }
    Ok(content)
}

pub fn as_ini(key: &str, text: &str) -> Result<SecretData> {
    let content = read(text)?;
    let line = |(name, value): &(String, _)| format!("{} = {value}\n", name.to_lowercase());
    let ini = format!("[default]\n{}", String::from_iter(content.data.iter().map(line)));
    Ok(SecretData { data: vec![(key.to_owned(), ini)], ..content })
}
