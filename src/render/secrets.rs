//! The secret store, and an ExternalSecret for each credential.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::Pinned;
use super::application::Application;
use super::output::Output;
use crate::catalog::Cloud;
use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::error::Result;
use crate::platform::authentication::{Trust, TrustMethod};
use crate::platform::clouds::{aws, azure, gcp};
use crate::platform::credentials::{Credential, STORE_SECRET, by_secret};
use crate::platform::{Part, ProjectId};
use crate::spec::{Secrets, Spec, Store, StoreAuth};

/// Where the operator runs, and the store's own account and credentials are.
pub const NAMESPACE: &str = EXTERNAL_SECRETS;

pub fn render(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (spec, place) = (platform.spec, &part.place);
    let Some(secrets) = &spec.secrets else { return Ok(()) };
    Application::new(platform, part, ProjectId::Secrets, NAMESPACE).write(out)?;
    let context = json!({
        "secrets": secrets,
        "namespace": NAMESPACE,
        "readers": readers(platform),
        "credentials": (secrets.auth == StoreAuth::Secret).then_some(STORE_SECRET),
        "has_service_account": !matches!(secrets.auth, StoreAuth::Secret | StoreAuth::PodIdentity),
        "annotations": annotations(secrets),
        "region": secrets.region.as_deref().or(spec.clouds.region(Cloud::Aws)),
        "project": secrets.project(&spec.clouds),
    });
    out.file(&place.inside("store.yaml"), "secrets/store.yaml", context)?;
    for keys in by_secret(fetched(platform)) {
        let credential = keys[0];
        let context =
            json!({"credential": credential, "keys": keys, "property": property(secrets)});
        out.file(
            &place.inside(&format!("{}.yaml", credential.name)),
            "secrets/external-secret.yaml",
            context,
        )?;
    }
    Ok(())
}

fn fetched<'p>(platform: &'p Pinned) -> impl Iterator<Item = &'p Credential> {
    platform.credentials.iter().filter(|credential| credential.store_key.is_some())
}

/// The namespaces that may read from the store.
pub fn readers<'p>(platform: &'p Pinned) -> IndexSet<&'p str> {
    let always = [platform.spec.crossplane.namespace(), platform.spec.argocd.namespace()];
    always.into_iter().chain(fetched(platform).map(|credential| &*credential.namespace)).collect()
}

fn annotations(secrets: &Secrets) -> IndexMap<&'static str, &str> {
    let annotations = [
        (aws::ROLE_ANNOTATION, secrets.role_arn.as_deref()),
        (azure::CLIENT_ANNOTATION, secrets.client_id.as_deref()),
        (azure::TENANT_ANNOTATION, secrets.tenant_id.as_deref()),
        (gcp::ACCOUNT_ANNOTATION, secrets.service_account.as_deref()),
    ];
    annotations.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The field that contains a credential, in a store whose entries are maps.
pub fn property(secrets: &Secrets) -> Option<&'static str> {
    (secrets.store == Store::Vault).then_some("value")
}

/// What a keyless store has to trust, and the name of the ServiceAccount that this is about.
pub fn trust(spec: &Spec) -> Option<(Trust<'_>, &'static str)> {
    let secrets = spec.secrets.as_ref().filter(|secrets| secrets.auth != StoreAuth::Secret)?;
    let trust = match secrets.store {
        // Pod Identity works only for the operator's own pod.
        Store::AwsSecretsManager if secrets.auth == StoreAuth::PodIdentity => {
            return Some((Trust::new(TrustMethod::AwsPodIdentity, None), EXTERNAL_SECRETS));
        }
        Store::AwsSecretsManager => Trust::new(TrustMethod::AwsOidc, secrets.role_arn.as_deref()),
        Store::AzureKeyVault => {
            Trust::new(TrustMethod::AzureFederated, secrets.client_id.as_deref())
        }
        Store::GcpSecretManager => Trust {
            via: gcp::cluster_project(spec).or(secrets.project.as_deref()),
            ..Trust::new(TrustMethod::GcpWorkload, secrets.service_account.as_deref())
        },
        Store::Vault => {
            Trust::new(TrustMethod::Vault, secrets.role.as_deref().or(Some("external-secrets")))
        }
        Store::Doppler => return None,
    };
    Some((trust, "secret-store"))
}
