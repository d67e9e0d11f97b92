use std::collections::{BTreeMap, HashMap, HashSet};

use crate::check::workloads::is_hook;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, App, Managed};
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for installation in subject.installations.iter().filter(|apps| apps.len() > 1) {
        compare(subject, installation, Severity::Error, findings);
    }
    // Applications that lie side by side are probably applied together, but may be alternatives.
    let mut neighbours: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, app) in subject.apps.iter().enumerate() {
        if app.parents.is_empty() && app.children.is_empty() {
            neighbours.entry(app.object.root.file.folder()).or_default().push(index);
        }
    }
    for apps in neighbours.values().filter(|apps| apps.len() > 1) {
        compare(subject, apps, Severity::Warning, findings);
    }
}

fn compare(subject: &Subject, apps: &[usize], severity: Severity, findings: &mut Findings) {
    let mut owners: HashMap<_, (&App, &Managed)> = HashMap::new();
    let mut reported = HashSet::new();
    let is_settled = |app: &&App| {
        let mut revisions = app.sources.iter().map(|source| source.revision.as_deref());
        app.has_final_fields
            && !app.is_assumed
            && app.is_sure_to_exist
            && revisions.all(|revision| subject.context.stands_for(revision))
    };
    for app in apps.iter().map(|&index| &subject.apps[index]).filter(is_settled) {
        // No Application owns a hook.
        for managed in app.unpatched().filter(|it| !it.name.is_empty() && !is_hook(&it.object)) {
            let identity = subject.identity(app, managed);
            let (owner, first) = *owners.entry(identity).or_insert((app, managed));
            let is_name_clash = managed.object.is(ARGO_GROUP, "Application")
                && first.object.id != managed.object.id;
            let is_vague = placeholder::is_templated(identity.cluster)
                || placeholder::is_templated(identity.namespace)
                || placeholder::has_unknown(identity.name);
            if owner.name == app.name || is_name_clash || is_vague {
                continue;
            }
            // Sharing a Namespace leaves an Application OutOfSync, but overwrites nothing of worth.
            let is_namespace = managed.object.is("", "Namespace");
            // A guessed value may be the one that names the object, or leaves it out.
            let is_guess = [first, managed].iter().any(|it| it.object.root.file.is_guess());
            if reported.insert((&owner.name, &app.name, is_namespace)) {
                findings.add(
                    if is_namespace || is_guess { Severity::Warning } else { severity },
                    managed.object.node_at("metadata.name"),
                    format!("{identity} is synced by both `{}` and `{}`", owner.name, app.name),
                    "leave it to one of them: they take it from each other, and either may prune it",
                );
            }
        }
    }
}
