//! Which kinds live in a namespace.

use std::collections::HashMap;

use super::crossplane::{Apis, ProviderGroup};
use super::{Object, Scope};

/// Groups whose every kind is cluster-scoped.
const CLUSTER_GROUPS: &[&str] = &[
    "admissionregistration.k8s.io",
    "apiextensions.crossplane.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "node.k8s.io",
    "pkg.crossplane.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
];

/// Groups whose kinds are namespaced, but for those listed and those named `Cluster…`.
const NAMESPACED_GROUPS: &[(&str, &[&str])] = &[
    ("", &["Namespace", "Node", "PersistentVolume"]),
    ("apps", &[]),
    ("argoproj.io", &[]),
    ("autoscaling", &[]),
    ("batch", &[]),
    ("cert-manager.io", &[]),
    ("external-secrets.io", &[]),
    ("gateway.networking.k8s.io", &["GatewayClass"]),
    ("monitoring.coreos.com", &[]),
    ("networking.k8s.io", &["IngressClass", "IPAddress", "ServiceCIDR"]),
    ("policy", &["PodSecurityPolicy"]),
    ("rbac.authorization.k8s.io", &[]),
    ("traefik.io", &[]),
];

/// The scopes of the kinds that the repository's own CRDs and XRDs define.
pub(super) struct Scopes<'a>(HashMap<(&'a str, &'a str), Scope>);

impl<'a> Scopes<'a> {
    pub fn among(objects: &[Object<'a>], apis: &Apis<'a>) -> Self {
        let custom = objects.iter().filter_map(|object| {
            let scope = scope_if(object.root.text_at("spec.scope")? == "Cluster");
            Some((object.defined_kind()?, scope))
        });
        Self(custom.chain(apis.iter().map(|api| ((api.group, api.kind), api.scope))).collect())
    }

    pub fn of(&self, group: &str, kind: &str) -> Option<Scope> {
        if let Some(scope) = self.0.get(&(group, kind)) {
            return Some(*scope);
        }
        if CLUSTER_GROUPS.contains(&group) {
            return Some(Scope::Cluster);
        }
        if let Some((_, exceptions)) = NAMESPACED_GROUPS.iter().find(|(known, _)| *known == group) {
            return Some(scope_if(kind.starts_with("Cluster") || exceptions.contains(&kind)));
        }
        let provider = ProviderGroup::parse(group)?;
        Some(scope_if(!provider.is_namespaced || kind == "ClusterProviderConfig"))
    }
}

fn scope_if(is_cluster_wide: bool) -> Scope {
    if is_cluster_wide { Scope::Cluster } else { Scope::Namespaced }
}

impl<'a> Object<'a> {
    /// The group and kind that a CustomResourceDefinition defines.
    pub fn defined_kind(&self) -> Option<(&'a str, &'a str)> {
        if !self.is("apiextensions.k8s.io", "CustomResourceDefinition") {
            return None;
        }
        self.root.text_at("spec.group").zip(self.root.text_at("spec.names.kind"))
    }
}
