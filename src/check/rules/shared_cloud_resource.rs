use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::check::facts::FACTS;
use crate::check::references::KindFacts;
use crate::check::resources::{EXTERNAL_NAME, ManagedResource};
use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::unknown;
use crate::placeholder;
use crate::yaml::Route;

/// A managed resource that may change or delete what it stands for.
struct Owner<'s, 'a> {
    resource: &'s ManagedResource<'s, 'a>,
    external_name: &'s str,
    /// All that tells which cloud resource that is.
    address: String,
    is_certain: bool,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let resources = subject.managed_resources();
    let owners =
        resources.iter().filter_map(|it| Some((it.app?, Owner::of(subject, it)?))).into_group_map();
    for installation in subject.installations.iter().filter(|_| !owners.is_empty()) {
        let mut seen: HashMap<&str, &Owner> = HashMap::new();
        for owner in installation.iter().filter_map(|app| owners.get(app)).flatten() {
            let first = *seen.entry(&owner.address).or_insert(owner);
            let (one, other) = (owner.resource, first.resource);
            // Two manifests of one object are other rules' to report.
            let is_same_object = (&one.name, one.namespace) == (&other.name, other.namespace)
                && !placeholder::has_unknown(&one.name);
            if std::ptr::eq(one, other) || is_same_object {
                continue;
            }
            let field = match one.external_name() {
                Some(_) => Route::dotted("metadata.annotations").key(EXTERNAL_NAME),
                None => Route::dotted("metadata.name"),
            };
            let file =
                other.composed.map_or(other.object, |it| it.composite.outermost.object).path();
            let name = &owner.external_name;
            let message = if std::ptr::eq(one.object.root.yaml, other.object.root.yaml) {
                format!(
                    "{one} is synced to several namespaces, and each copy is `{name}` in the cloud"
                )
            } else {
                format!("{one} and {other} in {file} are both `{name}` in the cloud")
            };
            findings.add(
                Severity::error_if(owner.is_certain && first.is_certain),
                one.spot(&field),
                message,
                format!("they overwrite each other, and removing either deletes it: give each its own `{EXTERNAL_NAME}`, or let one only observe"),
            );
        }
    }
}

impl<'s, 'a> Owner<'s, 'a> {
    fn of(subject: &Subject, resource: &'s ManagedResource<'s, 'a>) -> Option<Self> {
        let object = &resource.object;
        let config = object
            .config_ref()
            .filter(|_| !resource.is_guess && resource.may(&["Create", "Update", "Delete"]))?;
        let facts = KindFacts::of(object);
        // A Workspace's name alone picks its state in the config's backend, whichever module it runs.
        let is_workspace =
            object.kind == "Workspace" && object.root.at("spec.forProvider.module").is_some();
        let takes_own_name = (is_workspace
            || facts.as_ref().is_some_and(|it| it.is_named_by_object))
            && !resource.may_gain(&Route::dotted("metadata.annotations").key(EXTERNAL_NAME));
        let external_name =
            resource.external_name().or(takes_own_name.then_some(&*resource.name))?;

        let references =
            Vec::from_iter(facts.iter().flat_map(|it| &it.references).map(|it| it.field));
        let settings =
            object.root.at("spec.forProvider")?.yaml.effective_entries().filter(|entry| {
                let name = entry.name();
                match facts {
                    Some(_) => {
                        FACTS.scoping_fields.has(name)
                            || FACTS.scoping_endings.any_ends(name)
                            || references.contains(&name)
                    }
                    None => !is_workspace,
                }
            });
        let settings: BTreeMap<&str, Value> =
            settings.map(|it| (it.name(), it.value.to_json())).collect();
        // One reference can lead to several parents.
        let refers = |ending| settings.keys().any(|name| name.contains(ending));
        let controller = resource
            .composed
            .filter(|_| refers("Selector"))
            .map(|it| (it.composite.outermost.to_string(), &it.composite.nesting));
        let namespace = (config.is_namespaced || refers("Ref") || refers("Selector"))
            .then_some(resource.namespace);
        let cluster = subject.apps[resource.app?].destination.cluster();
        let address = json!([
            cluster,
            object.group,
            object.kind,
            external_name,
            config.kind,
            config.name,
            namespace,
            controller,
            settings
        ]);
        let is_known = !unknown::within(&address)
            && !placeholder::in_name(external_name)
            && !external_name.is_empty();
        let is_final = resource.composed.is_none_or(|it| it.resource.is_final());
        let is_certain =
            facts.is_some() && is_final && subject.apps[resource.app?].is_sure_to_exist;
        is_known.then(|| Self { resource, external_name, address: address.to_string(), is_certain })
    }
}
