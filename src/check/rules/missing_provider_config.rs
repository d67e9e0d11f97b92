use std::collections::HashSet;

use crate::check::finding::nearest_or;
use crate::check::name_index::NameIndex;
use crate::check::unused::used_first;
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::ConfigRef;
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let configs = NameIndex::of(subject, |object| object.is_provider_config());
    let resources = subject.unpatched().filter(|object| object.config_ref().is_some());
    let mut reported = HashSet::new();
    for resource in used_first(subject, resources) {
        let Some(wanted) = resource.config_ref() else { continue };
        // A few providers have a ProviderConfig in each of their groups.
        let groups = [wanted.group, resource.group];
        let namespaces =
            if wanted.is_namespaced { subject.namespaces_of(resource) } else { Vec::new() };
        let may_exist = |group: &str| {
            subject.may_hide(group, wanted.kind)
                || configs.has(group, wanted.kind, wanted.name, &namespaces)
        };
        let is_missing = !placeholder::in_name(wanted.name) && !groups.into_iter().any(may_exist);
        if is_missing && reported.insert((wanted, namespaces)) {
            let place = if wanted.is_namespaced { "its namespace" } else { "the repository" };
            findings.add(
                subject.severity_of_absence(resource, !configs.is_empty()),
                resource.node_at("spec.providerConfigRef.name"),
                format!(
                    "{resource} uses the {} `{}` of `{}`, which is not in {place}",
                    wanted.kind, wanted.name, wanted.group
                ),
                advice(&wanted, &configs),
            );
        }
    }
}

fn advice(wanted: &ConfigRef, configs: &NameIndex) -> String {
    let group = wanted.group.replace(".m.", ".");
    let of_provider = || configs.iter().filter(|config| config.group.replace(".m.", ".") == group);
    match of_provider().find(|config| config.name == wanted.name) {
        Some(other) if other.group != wanted.group => {
            let (path, group) = (other.path(), other.group);
            format!("the one in {path} is of `{group}`, and a resource sees only its own group's")
        }
        Some(other) if other.kind != wanted.kind => {
            format!("set `providerConfigRef.kind: {}`", other.kind)
        }
        Some(other) => format!("the one in {} is in another namespace", other.path()),
        None => nearest_or(
            wanted.name,
            of_provider().map(|config| config.name),
            "add it, or name another in `providerConfigRef`",
        ),
    }
}
