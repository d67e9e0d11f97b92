//! Which kinds live in a namespace.

use std::collections::HashMap;

use super::crossplane::{Apis, ProviderGroup};
use super::facts::FACTS;
use super::{Object, Scope};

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
        if FACTS.cluster_groups.has(group) {
            return Some(Scope::Cluster);
        }
        if let Some(exceptions) = FACTS.namespaced_groups.get(group) {
            return Some(scope_if(kind.starts_with("Cluster") || exceptions.has(kind)));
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
