//! Reading a credential as people have it, into what its reader in the cluster expects.
//!
//! A message here completes "`NAME` from FILE …", and never quotes the content.

use serde_json::Value;

use super::fields::{SecretData, json_object};
use super::{aws, azure};
use crate::error::{Error, Result};
use crate::platform::credentials::{Credential, Format};

/// How an OpenSSH key starts whose cipher is `none`.
const OPENSSH_UNENCRYPTED: &str = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU";

pub fn read(credential: &Credential, text: &str, is_default_account: bool) -> Result<SecretData> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(Error::input("is empty").hint("see that the command that made it succeeded"));
    }
    if text.contains('\0') {
        return Err(Error::input("is not UTF-8 text").hint("save it as UTF-8"));
    }
    let key = credential.key.as_deref().unwrap_or_default();
    let whole = |text: String| SecretData::file(key, text.clone(), vec![text]);
    match credential.format {
        Format::AwsIni => aws::as_ini(key, &text),
        Format::AwsEnv => aws::for_secret_store(&text),
        Format::AzureJson => azure::Principal::read(&text)?.into_json(key, is_default_account),
        Format::AzureEnv => azure::Principal::read(&text)?.into_variables(),
        Format::GcpKey => gcp_key(key, &text),
        Format::GitCredentials => git_credentials(key, &text),
        Format::SshKey => private_key(&text).map(whole),
        Format::GithubAppKey => app_key(&text).map(whole),
        Format::Token => token(&text).map(whole),
    }
}

fn gcp_key(key: &str, text: &str) -> Result<SecretData> {
    let hint = "make a key with `gcloud iam service-accounts keys create`, and leave it unchanged";
    let mut object = json_object(text, hint)?;
    let field = |name| {
        let value = object.get(name).and_then(Value::as_str).filter(|it| !it.is_empty());
        value.ok_or_else(|| Error::input(format!("lacks `{name}`")).hint(hint))
    };
    let sensitive = match field("type")? {
        "service_account" => {
            field("client_email")?;
            let private = private_key(field("private_key")?).map_err(|error| error.hint(hint))?;
            object["private_key"] = private.as_str().into();
            vec![private]
        }
        "external_account" => Vec::new(),
        "authorized_user" => return Err(Error::input("is a person's login").hint(hint)),
        _ => return Err(Error::input("is not a service account's key").hint(hint)),
    };
    Ok(SecretData::file(key, format!("{:#}\n", Value::Object(object)), sensitive))
}

fn git_credentials(key: &str, text: &str) -> Result<SecretData> {
    let (mut lines, mut passwords) = (String::new(), Vec::new());
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let password = password_in(line).ok_or_else(|| {
            Error::input(format!("has no https://USER:TOKEN@HOST on line {}", index + 1))
                .hint("write one such line a server; in a token, write / as %2F and @ as %40")
        })?;
        passwords.push(password.to_owned());
        lines += &format!("{line}\n");
    }
    if lines.is_empty() {
        return Err(Error::input("has only comments").hint("add a line https://USER:TOKEN@HOST"));
    }
    Ok(SecretData::file(key, lines, passwords))
}

fn password_in(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
    let (user_info, host) = rest.split('/').next()?.split_once('@')?;
    let (_, password) = user_info.split_once(':')?;
    let is_plain = url.chars().all(|c| c.is_ascii_graphic()) && !host.contains('@');
    (is_plain && !password.is_empty() && !host.is_empty()).then_some(password)
}

/// The key alone, with the line breaks that SSH insists on.
fn private_key(text: &str) -> Result<String> {
    let refuse = |what: &str, hint: &str| Err(Error::input(what).hint(hint));
    let is_edge = |line: &str, edge| line.starts_with(edge) && line.ends_with("PRIVATE KEY-----");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.skip_while(|line| !is_edge(line, "-----BEGIN ")).collect();
    if text.contains("PuTTY-User-Key-File") {
        return refuse("is a PuTTY key", "export it with `puttygen KEY -O private-openssh`");
    }
    if lines.is_empty() {
        let is_public = ["ssh-", "ecdsa-"].iter().any(|it| text.trim_start().starts_with(it));
        return if is_public || text.contains("PUBLIC KEY") {
            refuse("is a public key", "give the private one, whose name does not end in .pub")
        } else {
            refuse("is not a private key", "give the file that starts with -----BEGIN")
        };
    }
    let Some(end @ 2..) = lines.iter().position(|line| is_edge(line, "-----END ")) else {
        return refuse("has a private key that is cut short", "copy all its lines, up to -----END");
    };
    let (header, body) = (lines[0], lines[1..end].concat());
    let is_locked = header.contains("OPENSSH") && !body.starts_with(OPENSSH_UNENCRYPTED);
    let is_base64 = body.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c));
    if header.contains("ENCRYPTED") || body.starts_with("Proc-Type") || is_locked && is_base64 {
        let hint = "make a key for this alone, with `ssh-keygen -N ''`";
        return refuse("has a passphrase, which nobody in the cluster can type", hint);
    }
    if !is_base64 || body.len() % 4 != 0 {
        return refuse("has a damaged private key", "use the file as it was made");
    }
    Ok(lines[..=end].join("\n") + "\n")
}

fn app_key(text: &str) -> Result<String> {
    let key = private_key(text)?;
    if key.starts_with("-----BEGIN OPENSSH") {
        return Err(Error::input("is an SSH key")
            .hint("give the .pem file from the GitHub App's settings page"));
    }
    Ok(key)
}

/// Without the line break that an editor adds, which would be sent as a part of it.
fn token(text: &str) -> Result<String> {
    let fault = match text.trim() {
        token if token.contains('\n') => "has several lines",
        token if !token.chars().all(|c| c.is_ascii_graphic()) => {
            "has a space, or a character that is not ASCII"
        }
        token if token.starts_with(['"', '\'']) && token.ends_with(['"', '\'']) => "is in quotes",
        token => return Ok(token.to_owned()),
    };
    Err(Error::input(fault).hint("save the value alone"))
}
