//! What depends on an object that has no state of its own.
//!
//! A resource needs its Provider and its config. Those name a runtime config or a Secret, which in
//! turn name a ServiceAccount or come from a store.

use std::collections::{HashMap, HashSet};

use super::facts::FACTS;
use super::stakes::is_prerequisite;
use super::state::DesiredState;
use super::tracked::Tracked;
use crate::inventory::Identity;
use crate::inventory::crossplane::PACKAGE_GROUP;
use crate::text::some_of;
use crate::yaml::Node;

/// Who names whom.
pub type References<'a> = HashMap<Named<'a>, Vec<Tracked<'a>>>;

#[derive(PartialEq, Eq, Hash)]
pub struct Named<'a> {
    cluster: &'a str,
    /// Empty if the reference leaves it open. `None` stands for all of them.
    namespace: Option<&'a str>,
    name: &'a str,
}

impl<'a> DesiredState<'a> {
    fn references(&self) -> References<'a> {
        let mut referrers = References::new();
        let passes_on = |it: &&Tracked<'a>| {
            self.is_resource(&it.object)
                || is_prerequisite(&it.object)
                || FACTS.is_read_by_others(&it.object)
        };
        for managed in self.iter().filter(passes_on) {
            let mut named = Vec::new();
            find_names(managed.object.root.yaml, &mut named);
            let Identity { cluster, namespace: own, .. } = managed.identity;
            for (namespace, name) in named {
                for namespace in [Some(namespace.unwrap_or(own)), None] {
                    referrers.entry(Named { cluster, namespace, name }).or_default().push(*managed);
                }
            }
        }
        referrers
    }

    /// What names an object, or the Secret that it fills.
    pub fn referrers_to(&self, managed: &Tracked<'a>) -> impl Iterator<Item = &Tracked<'a>> {
        let Identity { cluster, namespace, name, .. } = managed.identity;
        let name = managed.object.root.text_at("spec.target.name").unwrap_or(name);
        let namespaces =
            if namespace.is_empty() { vec![None] } else { vec![Some(namespace), Some("")] };
        let references = self.cache.references.get_or_init(|| self.references());
        let named = move |namespace| references.get(&Named { cluster, namespace, name });
        namespaces.into_iter().filter_map(named).flatten()
    }

    /// The resources that may depend on an object, directly or not, in a few words.
    pub fn dependents(&self, needed: &Tracked<'a>) -> Option<String> {
        let (mut open, mut seen) = (vec![*needed], HashSet::new());
        let (mut names, mut is_open_to_all) = (Vec::new(), false);
        while let Some(managed) = open.pop() {
            let object = &managed.object;
            if !seen.insert(managed.identity) {
                continue;
            }
            if self.is_resource(object) || object.is_composition() {
                names.push(managed.to_string());
            } else if object.package().is_some() || object.is_provider_config() {
                let users = self.users_of(&managed, self);
                names.extend(users.certain.into_iter().chain(users.possible));
                is_open_to_all = true;
            } else if applies_to_all_packages(&managed) {
                open.extend(self.in_group(managed.identity.cluster, PACKAGE_GROUP));
            } else {
                open.extend(self.referrers_to(&managed));
            }
        }
        some_of(names).or_else(|| self.unseen_contents().filter(|_| is_open_to_all))
    }
}

/// Adds the namespace and the name in each field such as `secretRef` or `serviceAccountName`.
fn find_names<'a>(node: &'a Node, named: &mut Vec<(Option<&'a str>, &'a str)>) {
    node.items().iter().for_each(|item| find_names(item, named));
    // A config's users are found by other rules.
    for entry in node.effective_entries().filter(|it| it.name() != "providerConfigRef") {
        if FACTS.reference_fields.any_ends(entry.name()) {
            for target in std::iter::once(&entry.value).chain(entry.value.items()) {
                let name = target.text().or(target.text_at("name"));
                named.extend(name.map(|name| (target.text_at("namespace"), name)));
            }
        }
        find_names(&entry.value, named);
    }
}

/// Whether an object applies to packages that do not name it.
fn applies_to_all_packages(managed: &Tracked) -> bool {
    let Identity { group, kind, name, .. } = managed.identity;
    group == PACKAGE_GROUP
        && (kind == "ImageConfig" || (kind, name) == ("DeploymentRuntimeConfig", "default"))
}
