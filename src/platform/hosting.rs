//! The kinds of management cluster on which a spec's methods of authentication can work.

use serde::Serialize;

use super::accounts::Accounts;
use crate::catalog::Cloud;
use crate::catalog::authentication::{ClusterRequirement, Host};
use crate::spec::{Secrets, Spec};
use crate::text;

#[derive(Serialize)]
pub struct Hosting {
    requirements: Vec<&'static ClusterRequirement>,
    /// Those to offer. There are none if the requirements contradict each other.
    hosts: Vec<Host>,
}

impl Hosting {
    pub fn of(spec: &Spec) -> Self {
        let accounts = Accounts::of(spec);
        let accounts = Cloud::all().flat_map(|cloud| accounts.all(cloud));
        let of_store = spec.secrets.as_ref().and_then(Secrets::method);
        let methods = accounts.filter_map(|owned| owned.account.method()).chain(of_store);
        let mut requirements = Vec::new();
        for requirement in methods.filter_map(|method| method.cluster.as_ref()) {
            if !requirements.contains(&requirement) {
                requirements.push(requirement);
            }
        }
        let single_node = if spec.argocd.ha { &[][..] } else { &[Host::Kind, Host::K3s] };
        let mut hosts = [single_node, &[Host::Eks, Host::Aks, Host::Gke]].concat();
        hosts.retain(|host| requirements.iter().all(|it| it.hosts.contains(host)));
        Self { requirements, hosts }
    }
}

/// A sentence on the methods, if no one cluster offers them all.
pub fn contradiction(spec: &Spec) -> Option<String> {
    let hosting = Some(Hosting::of(spec)).filter(|hosting| hosting.hosts.is_empty())?;
    let tied = hosting.requirements.iter().filter(|requirement| requirement.hosts.len() == 1);
    let methods: Vec<&str> = tied.map(|requirement| &*requirement.method).collect();
    Some(format!(
        "{} each need their own cloud's cluster, and the platform runs on one: \
         use `web-identity` or `secret` for the other clouds",
        text::join_and(&methods)
    ))
}
