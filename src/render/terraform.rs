//! What a Terraform ProviderConfig gives its modules: a state backend, and the other clouds.
//!
//! All configs share one backend, so that giving an environment its own account loses no state. A
//! backend does not read the `provider` blocks: it signs in by itself, to its cloud's default account.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Platform;
use super::output::Output;
use crate::catalog::Cloud;
use crate::error::Result;
use crate::platform::accounts::{Pod, SecretRef, SignIn};
use crate::platform::credentials::{
    GIT_CREDENTIALS_KEY, GIT_CREDENTIALS_SECRET, STATE_KEY, STATE_SECRET,
};
use crate::spec::{Account, Terraform};

const ROLE_VARIABLE: &str = "AWS_ROLE_ARN";

/// A Secret's key, which the provider writes into each module's working folder.
#[derive(Serialize)]
struct File {
    name: String,
    secret: SecretRef,
}

pub fn config<'a>(
    platform: &'a Platform,
    terraform: &Terraform,
    name: &str,
    pod: &mut Pod<'a>,
    out: &Output,
) -> Result<Value> {
    let mut files = Vec::new();
    if terraform.reads_git_credentials() {
        let secret = SecretRef {
            name: GIT_CREDENTIALS_SECRET.to_owned(),
            namespace: platform.spec.crossplane.namespace().to_owned(),
            key: GIT_CREDENTIALS_KEY.to_owned(),
        };
        files.push(File { name: ".git-credentials".to_owned(), secret });
    }
    let mut blocks = Vec::new();
    for cloud in Cloud::ALL.into_iter().filter(|&cloud| terraform.signs_in_to(cloud)) {
        let Some(owned) = platform.accounts.behind(cloud, name) else { continue };
        let sign_in = pod.sign_in(owned);
        let name = format!("{cloud}-credentials");
        let file = sign_in.secret.as_ref().map(|secret| file_for(secret, name, &mut files));
        let pod_has_other_role = pod.variables.iter().any(|it| it["name"] == ROLE_VARIABLE);
        blocks.push(out.text(
            &format!("providers/config/terraform/{cloud}.tf"),
            json!({"sign_in": sign_in, "file": file, "pod_has_other_role": pod_has_other_role}),
        )?);
    }
    let backend = backend(platform, terraform, pod, &mut files);
    blocks.insert(0, out.text("providers/config/terraform/backend.tf", backend)?);
    Ok(json!({"files": files, "configuration": blocks.join("\n")}))
}

/// The name of the file that holds `secret`, which is added as `name` unless it is there already.
fn file_for(secret: &SecretRef, name: String, files: &mut Vec<File>) -> String {
    if let Some(file) = files.iter().find(|file| file.secret == *secret) {
        return file.name.clone();
    }
    files.push(File { name: name.clone(), secret: secret.clone() });
    name
}

fn backend<'a>(
    platform: &'a Platform,
    terraform: &Terraform,
    pod: &mut Pod<'a>,
    files: &mut Vec<File>,
) -> Value {
    let Some(backend) = &terraform.backend else {
        return json!({"kind": "kubernetes", "settings": {
            "secret_suffix": "crossplane",
            "namespace": platform.spec.crossplane.namespace(),
            "in_cluster_config": true,
        }});
    };
    let mut settings: Map<_, _> =
        backend.settings.iter().map(|(name, value)| (name.to_string(), json!(value))).collect();
    let sign_in = backend_account(platform, terraform, pod);
    for (name, value) in sign_in.map(|it| sign_in_settings(&it, files)).unwrap_or_default() {
        settings.entry(name).or_insert(value);
    }
    json!({"kind": backend.kind, "settings": settings})
}

fn backend_account<'a>(
    platform: &'a Platform,
    terraform: &Terraform,
    pod: &mut Pod<'a>,
) -> Option<SignIn<'a>> {
    let backend = terraform.backend.as_ref().filter(|backend| !backend.has_own_sign_in())?;
    Some(pod.sign_in(platform.accounts.all(backend.cloud()?).next()?))
}

/// Gives the pod the variables that the backend needs, where it has no settings for them.
pub fn sign_in_backend<'a>(
    platform: &'a Platform,
    terraform: &Terraform,
    pod: &mut Pod<'a>,
) -> Option<SignIn<'a>> {
    let sign_in = backend_account(platform, terraform, pod)?;
    match (sign_in.account, &sign_in.secret, &sign_in.token_file) {
        (Account::Aws(_), _, Some(token_file)) => pod.variables.extend([
            json!({"name": ROLE_VARIABLE, "value": sign_in.identity}),
            json!({"name": "AWS_WEB_IDENTITY_TOKEN_FILE", "value": token_file}),
        ]),
        // It cannot read the account's JSON. Unlike a client secret, this key reaches no module.
        (Account::Azure(_), Some(_), _) => pod.variables.push(json!({
            "name": "ARM_ACCESS_KEY",
            "valueFrom": {"secretKeyRef": {"name": STATE_SECRET, "key": STATE_KEY}},
        })),
        _ => {}
    }
    Some(sign_in)
}

fn sign_in_settings(sign_in: &SignIn, files: &mut Vec<File>) -> Vec<(&'static str, Value)> {
    let mut file = |secret| json!(file_for(secret, "state-credentials".to_owned(), files));
    match (sign_in.account, &sign_in.secret) {
        (Account::Aws(_), Some(secret)) => {
            vec![("shared_credentials_file", file(secret)), ("profile", json!("default"))]
        }
        (Account::Gcp(_), Some(secret)) => vec![("credentials", file(secret))],
        (Account::Azure(azure), None) => {
            let mut settings = vec![
                ("subscription_id", json!(azure.subscription_id)),
                ("tenant_id", json!(azure.tenant_id)),
            ];
            settings.extend(sign_in.identity.map(|client| ("client_id", json!(client))));
            match &sign_in.token_file {
                Some(path) => settings
                    .extend([("use_oidc", json!(true)), ("oidc_token_file_path", json!(path))]),
                None => settings.push(("use_msi", json!(true))),
            }
            settings
        }
        // The others find the pod's identity or its variables.
        _ => Vec::new(),
    }
}
