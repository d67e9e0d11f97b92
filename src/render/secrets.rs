//! External Secrets: the operator, the store, and an ExternalSecret for each credential.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::application::{Application, bootstrap_wave};
use super::output::Output;
use super::project::{Project, kinds};
use super::{Platform, apps};
use crate::catalog::Cloud;
use crate::catalog::addons::EXTERNAL_SECRETS;
use crate::error::Result;
use crate::platform::authentication::{Trust, TrustMethod};
use crate::platform::clouds::{aws, azure, gcp};
use crate::platform::credentials::{STORE_SECRET, by_secret};
use crate::spec::{Secrets, Spec, Store, StoreAuth};

const PROJECT: &str = "secrets";
const GROUP: &str = "external-secrets.io";

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    let Some(secrets) = &spec.secrets else { return Ok(()) };
    apps::addon(platform, &EXTERNAL_SECRETS, &platform.layout.crossplane_bootstrap(), out)?;

    let namespace = EXTERNAL_SECRETS.name;
    let fetched: Vec<_> = platform.credentials.iter().filter(|it| it.store_key.is_some()).collect();
    let mut readers = IndexSet::from([spec.crossplane.namespace(), spec.argocd.namespace()]);
    readers.extend(fetched.iter().map(|credential| &*credential.namespace));
    let namespaces = readers.iter().copied().chain([namespace]).collect();
    Project {
        cluster_kinds: kinds(&[(GROUP, "ClusterSecretStore")]),
        only_kinds: kinds(&[(GROUP, "ExternalSecret"), ("", "ServiceAccount")]),
        ..Project::new(
            platform,
            PROJECT,
            "The secret store, and the credentials fetched from it",
            namespaces,
        )
    }
    .write(out)?;
    let place = platform.layout.secret_store();
    Application::new(platform, &place, PROJECT, namespace)
        .in_wave(bootstrap_wave::PACKAGES_AND_SECRETS)
        .write(out)?;

    let context = json!({
        "secrets": secrets,
        "namespace": namespace,
        "readers": readers,
        "credentials": (secrets.auth == StoreAuth::Secret).then_some(STORE_SECRET),
        "has_service_account": !matches!(secrets.auth, StoreAuth::Secret | StoreAuth::PodIdentity),
        "annotations": annotations(secrets),
        "region": secrets.region.as_deref().or(spec.clouds.region(Cloud::Aws)),
        "project": secrets.project(&spec.clouds),
    });
    out.file(&place.inside("store.yaml"), "secrets/store.yaml", context)?;
    for keys in by_secret(fetched) {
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

fn annotations(secrets: &Secrets) -> IndexMap<&'static str, &str> {
    let annotations = [
        (aws::ROLE_ANNOTATION, secrets.role_arn.as_deref()),
        (azure::CLIENT_ANNOTATION, secrets.client_id.as_deref()),
        (azure::TENANT_ANNOTATION, secrets.tenant_id.as_deref()),
        (gcp::ACCOUNT_ANNOTATION, secrets.service_account.as_deref()),
    ];
    annotations.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The field that holds a credential, in a store whose entries are maps.
pub fn property(secrets: &Secrets) -> Option<&'static str> {
    (secrets.store == Store::Vault).then_some("value")
}

/// What a keyless store has to trust, and the name of the ServiceAccount that this is about.
pub fn trust(spec: &Spec) -> Option<(Trust<'_>, &'static str)> {
    let secrets = spec.secrets.as_ref().filter(|secrets| secrets.auth != StoreAuth::Secret)?;
    let trust = match secrets.store {
        // Pod Identity works only for the operator's own pod.
        Store::AwsSecretsManager if secrets.auth == StoreAuth::PodIdentity => {
            return Some((Trust::new(TrustMethod::AwsPodIdentity, None), EXTERNAL_SECRETS.name));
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
