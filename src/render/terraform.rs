//! What a Terraform ProviderConfig gives its modules: a state backend, and the other clouds.

use serde_json::{Value, json};

use super::Platform;
use super::accounts::{Pod, SecretRef};
use super::credentials::{GIT_CREDENTIALS_KEY, GIT_CREDENTIALS_SECRET};
use super::output::Output;
use crate::catalog::Cloud;
use crate::error::Result;
use crate::spec::Terraform;

pub fn config<'a>(
    platform: &'a Platform,
    terraform: &Terraform,
    name: &str,
    pod: &mut Pod<'a>,
    out: &Output,
) -> Result<Value> {
    // All configs share one backend, so that giving an environment its own account loses no state.
    let backend = match &terraform.backend {
        Some(backend) => json!(backend),
        None => json!({"kind": "kubernetes", "settings": {
            "secret_suffix": "crossplane",
            "namespace": platform.spec.crossplane.namespace(),
            "in_cluster_config": true,
        }}),
    };
    let mut blocks = vec![out.text("providers/config/terraform/backend.tf", backend)?];
    let mut files = Vec::new();
    if terraform.reads_git_credentials() {
        let secret = SecretRef {
            name: GIT_CREDENTIALS_SECRET.to_owned(),
            namespace: platform.spec.crossplane.namespace().to_owned(),
            key: GIT_CREDENTIALS_KEY.to_owned(),
        };
        files.push(json!({"name": ".git-credentials", "secret": secret}));
    }
    for cloud in Cloud::ALL.into_iter().filter(|cloud| cloud.is_family()) {
        let Some(owned) = platform.accounts.behind(cloud, name) else { continue };
        let sign_in = pod.sign_in(owned);
        let file = sign_in.secret.as_ref().map(|secret| {
            let file = format!("{cloud}-credentials");
            files.push(json!({"name": file, "secret": secret}));
            file
        });
        blocks.push(out.text(
            &format!("providers/config/terraform/{cloud}.tf"),
            json!({"sign_in": sign_in, "file": file}),
        )?);
    }
    Ok(json!({"files": files, "configuration": blocks.join("\n")}))
}
