//! The kinds of management cluster on which a spec's sign-ins can work.

use serde::Serialize;

use super::accounts::Accounts;
use crate::catalog::Cloud;
use crate::spec::{Account, AwsAuth, AzureAuth, GcpAuth, Secrets, Spec, Store, StoreAuth};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Kind,
    K3s,
    Eks,
    Aks,
    Gke,
}

/// A cloud can verify the tokens of these, since their OIDC issuer is public.
const MANAGED: &[Host] = &[Host::Eks, Host::Aks, Host::Gke];

/// A setting that works only on some clusters.
#[derive(PartialEq, Serialize)]
pub struct Requirement {
    /// In the manual's words.
    pub method: &'static str,
    pub hosts: &'static [Host],
}

#[derive(Serialize)]
pub struct Hosting {
    pub requirements: Vec<Requirement>,
    /// Those to offer. There are none if the requirements contradict each other.
    pub hosts: Vec<Host>,
    pub needs_eks_pod_identity: bool,
}

impl Hosting {
    pub fn of(spec: &Spec) -> Self {
        let accounts = Accounts::of(spec);
        let accounts = Cloud::ALL.into_iter().flat_map(|cloud| accounts.all(cloud));
        let of_accounts = accounts.filter_map(|owned| of_account(owned.account));
        let mut requirements = Vec::new();
        for requirement in of_accounts.chain(spec.secrets.as_ref().and_then(of_store)) {
            if !requirements.contains(&requirement) {
                requirements.push(requirement);
            }
        }
        let single_node = if spec.argocd.ha { &[][..] } else { &[Host::Kind, Host::K3s] };
        let mut hosts = [single_node, MANAGED].concat();
        hosts.retain(|host| requirements.iter().all(|it| it.hosts.contains(host)));
        let needs_eks_pod_identity = requirements.iter().any(|it| it.method == POD_IDENTITY);
        Self { requirements, hosts, needs_eks_pod_identity }
    }
}

/// A sentence on the ways of signing in, if no one cluster offers them all.
pub fn contradiction(spec: &Spec) -> Option<String> {
    let hosting = Some(Hosting::of(spec)).filter(|hosting| hosting.hosts.is_empty())?;
    let tied = hosting.requirements.iter().filter(|requirement| requirement.hosts.len() == 1);
    let methods: Vec<&str> = tied.map(|requirement| requirement.method).collect();
    Some(format!(
        "{} each need their own cloud's cluster, and the platform runs on one: \
         use `web-identity` or `secret` for the other clouds",
        crate::text::join_and(&methods)
    ))
}

const POD_IDENTITY: &str = "AWS `pod-identity`";

fn requirement(method: &'static str, hosts: &'static [Host]) -> Option<Requirement> {
    Some(Requirement { method, hosts })
}

fn of_account(account: Account) -> Option<Requirement> {
    match account {
        Account::Aws(aws) => match aws.auth? {
            AwsAuth::Secret => None,
            AwsAuth::Irsa => requirement("AWS `irsa`", &[Host::Eks]),
            AwsAuth::PodIdentity => requirement(POD_IDENTITY, &[Host::Eks]),
            AwsAuth::WebIdentity => requirement("AWS `web-identity`", MANAGED),
        },
        Account::Azure(azure) => match azure.auth? {
            AzureAuth::Secret => None,
            AzureAuth::WorkloadIdentity => requirement("Azure `workload-identity`", MANAGED),
            AzureAuth::ManagedIdentity => requirement("Azure `managed-identity`", &[Host::Aks]),
        },
        Account::Gcp(gcp) => match gcp.auth? {
            GcpAuth::Secret => None,
            GcpAuth::WorkloadIdentity => requirement("GCP `workload-identity`", &[Host::Gke]),
        },
        Account::Terraform(_) => None,
    }
}

/// External Secrets asks Kubernetes for a token itself, and so needs no cloud's webhook.
fn of_store(secrets: &Secrets) -> Option<Requirement> {
    match (secrets.auth, secrets.store) {
        (StoreAuth::Secret | StoreAuth::Kubernetes, _) => None,
        (StoreAuth::PodIdentity, _) => requirement(POD_IDENTITY, &[Host::Eks]),
        (StoreAuth::Irsa, _) => requirement("The secret store's `irsa`", MANAGED),
        (StoreAuth::WorkloadIdentity, Store::AzureKeyVault) => {
            requirement("The secret store's `workload-identity`", MANAGED)
        }
        (StoreAuth::WorkloadIdentity, _) => {
            requirement("The secret store's `workload-identity`", &[Host::Gke])
        }
    }
}
