//! External Secrets: the operator, the store, and an ExternalSecret for each credential.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::application::{Application, bootstrap_wave};
use super::output::Output;
use super::project::{Project, kinds};
use super::{Platform, apps};
use crate::catalog::Cloud;
use crate::catalog::addons::EXTERNAL_SECRETS;
use crate::catalog::annotations::{AWS_ROLE, AZURE_CLIENT, AZURE_TENANT, GCP_ACCOUNT};
use crate::error::Result;
use crate::platform::accounts::Trust;
use crate::platform::credentials::{STORE_SECRET, by_secret};
use crate::spec::{Secrets, Store, StoreAuth};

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
        (AWS_ROLE, secrets.role_arn.as_deref()),
        (AZURE_CLIENT, secrets.client_id.as_deref()),
        (AZURE_TENANT, secrets.tenant_id.as_deref()),
        (GCP_ACCOUNT, secrets.service_account.as_deref()),
    ];
    annotations.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The field that holds a credential, in a store whose entries are maps.
pub fn property(secrets: &Secrets) -> Option<&'static str> {
    (secrets.store == Store::Vault).then_some("value")
}

/// For a keyless store: the kind of trust, the identity, and the ServiceAccount that it has to trust.
pub fn trust(secrets: &Secrets) -> Option<(Trust, Option<&str>, &'static str)> {
    let (trust, identity) = match (secrets.auth, secrets.store) {
        (StoreAuth::Secret, _) => return None,
        // Pod Identity works only for the operator's own pod.
        (StoreAuth::PodIdentity, _) => {
            return Some((Trust::AwsPodIdentity, None, EXTERNAL_SECRETS.name));
        }
        (StoreAuth::Irsa, _) => (Trust::AwsOidc, secrets.role_arn.as_deref()),
        (StoreAuth::Kubernetes, _) => {
            (Trust::Vault, secrets.role.as_deref().or(Some("external-secrets")))
        }
        (StoreAuth::WorkloadIdentity, Store::AzureKeyVault) => {
            (Trust::AzureFederated, secrets.client_id.as_deref())
        }
        (StoreAuth::WorkloadIdentity, _) => {
            (Trust::GcpWorkload, secrets.service_account.as_deref())
        }
    };
    Some((trust, identity, "secret-store"))
}
