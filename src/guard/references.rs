//! Objects that are worth nothing themselves, but that others read to know where and what they are.

use super::assessment::{Risk, some_of};
use super::comparison::Comparison;
use super::holdings::Holding;
use crate::inventory::Object;
use crate::inventory::crossplane::API_GROUP;
use crate::yaml::Node;

const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

impl<'a> Comparison<'a> {
    /// `new` is what takes the place of `old`, if anything does.
    pub(super) fn risk_to_readers(
        &self,
        old: &Holding<'a>,
        new: Option<&Holding<'a>>,
    ) -> Option<Risk> {
        let object = old.object;
        let is_environment = object.is(API_GROUP, "EnvironmentConfig");
        let is_data = is_environment || object.is("", "ConfigMap") || object.is("", "Secret");
        // The two states share the nodes of each file that has not changed.
        let is_same = |new: &Holding| {
            std::ptr::eq(new.object.root.node, object.root.node)
                || content(&new.object) == content(&object)
        };
        if !is_data || new.is_some_and(is_same) {
            return None;
        }
        let change = if new.is_some() { "would change" } else { "would go" };
        if registers_cluster(&object) {
            return Some(Risk::Possible(format!(
                "{change}, and tells Argo CD where a cluster is: apps that follow it to another leave their volumes behind"
            )));
        }
        let (cluster, namespace, name) =
            (old.identity.cluster, old.identity.namespace, old.identity.name);
        let readers = if is_environment {
            // A Composition may select one by its labels, or in a script.
            let is_composite =
                |it: &&Holding<'a>| self.before.inventory.apis.is_composite(&it.object);
            some_of(self.before.resources().filter(is_composite))
        } else {
            // A resource without a namespace can read from any.
            let near =
                [namespace, ""].into_iter().flat_map(|it| self.before.valuables_in(cluster, it));
            some_of(near.filter(|it| {
                self.before.is_resource(&it.object) && refers_to(it.object.root.node, name)
            }))
        };
        Some(Risk::Possible(format!(
            "{change}, while {} may read it: planewright cannot see what that does in the cloud",
            readers?
        )))
    }
}

/// Labels count, since they are what a fleet or a Composition selects by.
fn content(object: &Object) -> [Option<serde_json::Value>; 4] {
    ["data", "stringData", "binaryData", "metadata.labels"]
        .map(|field| object.root.at(field).map(|it| it.node.to_json()))
}

fn registers_cluster(secret: &Object) -> bool {
    secret.root.at("metadata.labels").and_then(|it| it.get(SECRET_TYPE)?.text()) == Some("cluster")
}

/// Whether a field such as `configMapKeyRef`, at any depth, has this name.
fn refers_to(node: &Node, name: &str) -> bool {
    node.items().iter().any(|item| refers_to(item, name))
        || node.entries().iter().any(|entry| {
            entry.name().ends_with("Ref") && entry.value.text_at("name") == Some(name)
                || refers_to(&entry.value, name)
        })
}
