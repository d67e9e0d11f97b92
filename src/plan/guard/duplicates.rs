//! A second manifest for something that is running. Whichever is applied last replaces the other.

use std::collections::{BTreeMap, HashMap};

use super::assessment::{Assessment, Cause, Risk};
use crate::inventory::Object;
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::stakes::is_prerequisite;
use crate::plan::tracked::{EXTERNAL_NAME, Tracked, external_name};

impl<'a> Comparison<'a> {
    pub fn find_duplicates(&self, found: &mut Assessment) {
        for old in self.before.apps().filter(|it| self.before.apps_named(&it.name).len() == 1) {
            let is_namesake =
                |it: &Object| it.namespace.zip(old.object.namespace).is_none_or(|(a, b)| a == b);
            let manifests = self.after.apps_named(&old.name).iter().map(|app| app.object);
            if let Some((file, risk)) = overwriting(&old.object, manifests.filter(is_namesake)) {
                found.add_app(old, file, risk);
            }
        }
        for old in self.before.iter().filter(|it| self.before.all(&it.identity).len() == 1) {
            // Two manifests of a Namespace overwrite nothing of worth.
            let is_prerequisite = is_prerequisite(&old.object) && !old.object.is("", "Namespace");
            let manifests = self.after.all(&old.identity).iter().map(|it| it.object);
            if (is_prerequisite || self.before.is_valuable(old))
                && let Some((file, risk)) = overwriting(&old.object, manifests)
            {
                found.add(old, file, risk);
            }
        }
        self.find_second_owners(found);
    }

    /// Two managed resources of one external name share a cloud resource, and either can delete it.
    fn find_second_owners(&self, found: &mut Assessment) {
        let is_new = |it: &&Tracked<'a>| self.before.get(&it.identity).is_none();
        let (new, old): (Vec<_>, Vec<_>) = self.after.resources().partition(is_new);
        if new.is_empty() {
            return;
        }
        let mut owners: HashMap<_, _> =
            old.iter().filter_map(|&it| Some((cloud_address(it)?, it))).collect();
        let mut namesakes: HashMap<_, _> =
            old.iter().filter_map(|&it| Some((cloud_name(it)?, it))).collect();
        for added in new.into_iter().filter(|it| !only_observes(&it.object)) {
            let first_of = |known: &mut HashMap<_, _>, key: Option<String>| {
                let first: Tracked = **known.entry(key?).or_insert(added);
                (first.identity != added.identity).then_some(first)
            };
            let owner = first_of(&mut owners, cloud_address(added));
            let namesake = first_of(&mut namesakes, cloud_name(added));
            let sharing =
                format!("share its cloud resource with {added}, which has the same external name");
            if let Some(owner) = owner {
                let risk = Risk::Certain(Cause::Duplicate, format!("would {sharing}"));
                found.add_object(&owner, risk);
            } else if let Some(other) = namesake {
                // Some names are the same in all regions, and two configs may open one account.
                found.add_object(&other, Risk::Possible(format!("may {sharing}")));
            }
        }
    }
}

/// A managed resource's kind and external name, which is its own name unless its manifest has one.
fn cloud_name(resource: &Tracked) -> Option<String> {
    let object = &resource.object;
    let takes_own =
        object.is_managed_resource() && !FACTS.kinds_named_by_the_cloud.has(object.kind);
    let written = external_name(object);
    let name = written.or(takes_own.then_some(resource.identity.name))?;
    // The namespaced and the cluster-scoped kind stand for the same thing.
    Some(serde_json::json!([object.group.replace(".m.", "."), object.kind, name]).to_string())
}

/// All that tells which cloud resource a managed resource stands for, if that is sure.
fn cloud_address(resource: &Tracked) -> Option<String> {
    let (name, object) = (cloud_name(resource)?, &resource.object);
    // A Workspace's name alone picks its state in the config's backend, whichever module it runs.
    let is_workspace = object.root.at("spec.forProvider.module").is_some();
    if !is_workspace && object.annotation(EXTERNAL_NAME).is_none() {
        return None;
    }
    // One name can recur in other regions and under other parents, which any setting may name.
    let settings = object.root.at("spec.forProvider")?.yaml.entries().iter();
    let settings = settings.filter(|it| !is_workspace && !FACTS.descriptive_fields.has(it.name()));
    let settings: BTreeMap<_, _> = settings.map(|it| (it.name(), it.value.to_json())).collect();
    let config = object.config_ref().filter(|it| !it.is_namespaced)?;
    let config = [resource.identity.cluster, config.group, config.name];
    Some(serde_json::json!([name, config, settings]).to_string())
}

/// The file whose manifest a second one would overwrite. `old` was the object's only manifest, and
/// `manifests` are all that it has after the change.
fn overwriting<'a>(
    old: &Object,
    mut manifests: impl Iterator<Item = Object<'a>>,
) -> Option<(&'a str, Risk)> {
    let content = |object: &Object| object.root.yaml.to_json();
    let first = manifests.next()?;
    let second = manifests.find(|it| it.id != first.id && content(it) != content(&first))?;
    let (kept, added) = if second.path() == old.path() { (second, first) } else { (first, second) };
    let reason = format!("would be overwritten by another of that name, from {}", added.path());
    Some((kept.path(), Risk::Certain(Cause::Duplicate, reason)))
}

fn only_observes(resource: &Object) -> bool {
    resource.root.texts_at("spec.managementPolicies").eq(["Observe"])
}
