//! Microsoft Azure.

use serde_json::{Value, json};

use crate::catalog::{Cloud, Series};
use crate::platform::accounts::Owned;
use crate::platform::authentication::{
    Authentication, BackendAccess, Pod, STATE_KEY, STATE_SECRET, Trust, TrustMethod,
};
use crate::spec::{Azure, AzureAuth};
use crate::yaml::Node;

pub const CLIENT_ANNOTATION: &str = "azure.workload.identity/client-id";
pub const TENANT_ANNOTATION: &str = "azure.workload.identity/tenant-id";

/// Older providers, and Terraform, do not find the token that Azure's webhook mounts.
const FINDS_TOKEN_SINCE: Series = (2, 7);

pub(super) fn authenticate<'a>(
    azure: &'a Azure,
    owned: Owned<'a>,
    pod: &mut Pod<'a>,
) -> Authentication<'a> {
    let client = azure.client_id.as_deref();
    let keyless =
        |source, method| Authentication::keyless(owned, source, Trust::new(method, client));
    match azure.auth.unwrap_or_default() {
        AzureAuth::Secret => Authentication::with_secret(owned),
        AzureAuth::WorkloadIdentity => {
            pod.identity(CLIENT_ANNOTATION, client);
            pod.labels.insert("azure.workload.identity/use", "true");
            let needs_token = pod.family_series.is_none_or(|series| series < FINDS_TOKEN_SINCE);
            let token_file =
                needs_token.then(|| pod.mount_token(Cloud::Azure, "api://AzureADTokenExchange"));
            Authentication { token_file, ..keyless("OIDCTokenFile", TrustMethod::AzureFederated) }
        }
        AzureAuth::ManagedIdentity if client.is_some() => {
            keyless("UserAssignedManagedIdentity", TrustMethod::AzureManaged)
        }
        AzureAuth::ManagedIdentity => {
            keyless("SystemAssignedManagedIdentity", TrustMethod::AzureManaged)
        }
    }
}

pub(super) fn backend_access(azure: &Azure, authentication: &Authentication) -> BackendAccess {
    if authentication.secret.is_some() {
        // The backend cannot read the account's JSON. Unlike a client secret, this key reaches no module.
        let key = json!({"secretKeyRef": {"name": STATE_SECRET, "key": STATE_KEY}});
        let variables = vec![json!({"name": "ARM_ACCESS_KEY", "valueFrom": key})];
        let own_key = Some("an access key of the storage account that keeps Terraform's state");
        return BackendAccess { variables, own_key, ..BackendAccess::default() };
    }
    let mut settings = vec![
        ("subscription_id", json!(azure.subscription_id)),
        ("tenant_id", json!(azure.tenant_id)),
    ];
    settings.extend(authentication.identity.map(|client| ("client_id", json!(client))));
    match &authentication.token_file {
        Some(path) => {
            settings.extend([("use_oidc", json!(true)), ("oidc_token_file_path", json!(path))])
        }
        None => settings.push(("use_msi", json!(true))),
    }
    BackendAccess { settings, ..BackendAccess::default() }
}

pub(super) fn read_config(config: &Node) -> Value {
    match config.text_at("credentials.source") {
        Some("OIDCTokenFile") => json!({"auth": AzureAuth::WorkloadIdentity}),
        Some("UserAssignedManagedIdentity" | "SystemAssignedManagedIdentity") => {
            json!({"auth": AzureAuth::ManagedIdentity})
        }
        _ => json!({}),
    }
}
