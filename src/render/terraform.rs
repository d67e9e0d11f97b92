//! What a Terraform ProviderConfig gives its modules: a state backend, and the other clouds.
//!
//! All configs share one backend, so that giving an environment its own account loses no state. A
//! backend does not read the `provider` blocks: it authenticates by itself, to its cloud's default account.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Pinned;
use super::output::Output;
use crate::catalog::Cloud;
use crate::error::Result;
use crate::platform::accounts::SecretRef;
use crate::platform::authentication::Pod;
use crate::platform::clouds::{authenticate, backend_access, terraform_credentials_file};
use crate::platform::credentials::{GIT_CREDENTIALS_KEY, GIT_CREDENTIALS_SECRET};
use crate::spec::Terraform;

/// A Secret's key, which the provider writes into each module's working folder.
#[derive(Serialize)]
struct File {
    name: String,
    secret: SecretRef,
}

pub fn pod<'a>(platform: &'a Pinned, terraform: &Terraform) -> Pod<'a> {
    let mut pod = Pod::default();
    if let Some(authentication) =
        platform.accounts.of_backend().and_then(|it| authenticate(it, &mut pod))
    {
        pod.variables = backend_access(&authentication).variables;
    }
    let clouds = Cloud::all().filter(|&cloud| terraform.has_access_to(cloud));
    for owned in clouds.flat_map(|cloud| platform.accounts.all(cloud)) {
        authenticate(owned, &mut pod);
    }
    pod
}

pub fn config<'a>(
    platform: &'a Pinned,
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
    for cloud in Cloud::all().filter(|&cloud| terraform.has_access_to(cloud)) {
        let owned = platform.accounts.behind(cloud, name);
        let Some(auth) = owned.and_then(|owned| authenticate(owned, pod)) else { continue };
        let name = terraform_credentials_file(cloud);
        let file = auth.secret.as_ref().map(|secret| file_for(secret, name, &mut files));
        let template = format!("providers/config/terraform/{cloud}.tf");
        blocks.push(out.text(&template, json!({"auth": auth, "file": file, "pod": pod}))?);
    }
    let backend = backend(platform, terraform, pod, &mut files);
    blocks.insert(0, out.text("providers/config/terraform/backend.tf", backend)?);
    Ok(json!({"files": files, "configuration": blocks.join("\n")}))
}

/// The name of the file that contains `secret`, which is added as `name` unless it is there already.
fn file_for(secret: &SecretRef, name: String, files: &mut Vec<File>) -> String {
    if let Some(file) = files.iter().find(|file| file.secret == *secret) {
        return file.name.clone();
    }
    files.push(File { name: name.clone(), secret: secret.clone() });
    name
}

fn backend<'a>(
    platform: &'a Pinned,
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
    if let Some(authentication) =
        platform.accounts.of_backend().and_then(|it| authenticate(it, pod))
    {
        let access = backend_access(&authentication);
        let file = access.file_setting.zip(authentication.secret).map(|(setting, secret)| {
            (setting, json!(file_for(&secret, "state-credentials".to_owned(), files)))
        });
        for (name, value) in file.into_iter().chain(access.settings) {
            settings.entry(name).or_insert(value);
        }
    }
    json!({"kind": backend.kind, "settings": settings})
}
