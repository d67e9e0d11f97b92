//! Google Cloud.

use serde_json::{Value, json};

use super::PodAnnotation;
use crate::platform::accounts::Owned;
use crate::platform::authentication::{Authentication, BackendAccess, Pod, Trust, TrustMethod};
use crate::spec::{Gcp, GcpAuth, Spec};
use crate::yaml::Node;

pub const ACCOUNT_ANNOTATION: &str = "iam.gke.io/gcp-service-account";

pub(super) fn authenticate<'a>(
    gcp: &'a Gcp,
    owned: Owned<'a>,
    pod: &mut Pod<'a>,
) -> Authentication<'a> {
    let identity = gcp.service_account.as_deref();
    let keyless = |source, method, via| {
        Authentication::keyless(owned, source, Trust { method, identity, via })
    };
    match gcp.auth.unwrap_or_default() {
        GcpAuth::Secret => Authentication::with_secret(owned),
        GcpAuth::WorkloadIdentity => match pod.identity(ACCOUNT_ANNOTATION, identity) {
            of_pod if of_pod == identity => {
                keyless("InjectedIdentity", TrustMethod::GcpWorkload, cluster_project(owned.spec))
            }
            of_pod => keyless("ImpersonateServiceAccount", TrustMethod::GcpImpersonation, of_pod),
        },
    }
}

/// The project of the GKE cluster, which is taken to be that of the default account.
pub fn cluster_project(spec: &Spec) -> Option<&str> {
    spec.clouds.gcp.as_ref()?.project.as_deref()
}

pub(super) fn backend_access(authentication: &Authentication) -> BackendAccess {
    let file_setting = authentication.secret.is_some().then_some("credentials");
    BackendAccess { file_setting, ..BackendAccess::default() }
}

pub(super) fn read_config(config: &Node, pod: PodAnnotation) -> Value {
    let account = match config.text_at("credentials.source") {
        Some("InjectedIdentity") => pod(ACCOUNT_ANNOTATION),
        Some("ImpersonateServiceAccount") => {
            config.text_at("credentials.impersonateServiceAccount.name")
        }
        _ => return json!({}),
    };
    json!({"auth": GcpAuth::WorkloadIdentity, "serviceAccount": account})
}
