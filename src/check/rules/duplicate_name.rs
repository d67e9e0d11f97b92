use std::collections::{HashMap, HashSet};

use crate::check::workloads::{is_hook, is_skipped};
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, App, Object};
use crate::placeholder;

const HELP: &str = "remove or rename one: otherwise one overwrites the other";

pub fn check(subject: &Subject, findings: &mut Findings) {
    applications(subject, findings);
    objects(subject, findings);
    neighbours(subject, findings);
    twin_sets(subject, findings);
}

fn applications(subject: &Subject, findings: &mut Findings) {
    // All the Applications of an ApplicationSet are in one namespace, which is costly to find.
    let mut namespaces = HashMap::new();
    for installation in &subject.installations {
        let mut seen: HashMap<_, &App> = HashMap::new();
        let apps = installation.iter().map(|&index| &subject.apps[index]);
        let apps = apps.filter(|app| app.has_final_fields && app.is_sure_to_exist);
        for app in apps.filter(|app| !app.name.is_empty() && !placeholder::is_templated(&app.name))
        {
            let managed = subject.managers(&app.object).next().filter(|_| !app.is_generated());
            let name = managed.map_or(app.name.as_str(), |(_, managed)| &managed.name);
            let find_namespace = || subject.namespaces_of(&app.object).first().copied();
            let namespace = *namespaces.entry(app.object.id).or_insert_with(find_namespace);
            if let Some(first) = seen.insert((namespace, name), app) {
                let path = first.object.path();
                findings.error(
                    app.manifest.at("metadata.name").unwrap_or(app.manifest),
                    format!("there is an Application `{name}` already, from {path}"),
                    "give each its own name: otherwise one overwrites the other",
                );
            }
        }
    }
}

fn objects(subject: &Subject, findings: &mut Findings) {
    let mut reported = HashSet::new();
    // One source at a time, since a later one may override an earlier one's object on purpose.
    let sources = subject.apps.iter().flat_map(|app| app.sources.iter().map(move |it| (app, it)));
    for (app, source) in sources {
        // Bases and overlays that are read as one directory are `not-a-manifest`'s to report.
        if app.sources.iter().any(|source| source.misread_kustomizations().next().is_some()) {
            continue;
        }
        let mut seen = HashMap::new();
        let own = app.objects.get(source.objects.clone()).unwrap_or_default();
        let unpatched = own.iter().filter(|it| !it.is_patched);
        for managed in unpatched.filter(|it| !it.name.is_empty() && !is_skipped(&it.object)) {
            let identity = subject.identity(app, managed);
            if let Some(first) = seen.insert(identity, managed.object)
                && reported.insert(managed.object.id)
            {
                let is_copy = first.root.yaml.to_json() == managed.object.root.yaml.to_json()
                    && !subject.is_kustomized(first.root.file);
                // A chart may run one object as a hook first, and then keep it.
                let is_harmless = is_copy || is_hook(&first) || is_hook(&managed.object);
                let (name, path) = (&app.name, first.path());
                findings.add(
                    Severity::error_if(!is_harmless && !placeholder::has_unknown(identity.name)),
                    managed.object.node_at("metadata.name"),
                    format!("Application `{name}` has {identity} already, from {path}"),
                    HELP,
                );
            }
        }
    }
}

/// What lies side by side is probably applied together. Alternatives are not named after another file.
fn neighbours(subject: &Subject, findings: &mut Findings) {
    let is_by_hand = |object: &&Object| {
        object.group == ARGO_GROUP
            && object.kind.starts_with("App")
            && !subject.is_synced(object)
            && !subject.is_kustomized(object.root.file)
            && !object.root.file.is_derived()
            && !placeholder::in_name(object.name)
    };
    let mut seen = HashMap::new();
    let stem = |object: &Object| object.root.file.name().split('.').next().map(str::to_owned);
    for object in subject.objects.iter().filter(is_by_hand) {
        let key = (object.root.file.folder(), object.kind, object.namespace, object.name);
        let Some(first) = seen.insert(key, object) else { continue };
        let (copy, original) = match stem(object).as_deref() == Some(object.name) {
            true => (first, object),
            false => (object, first),
        };
        if stem(original).as_deref() == Some(object.name) || first.path() == object.path() {
            let message = format!("{object} is in {} too", original.path());
            findings.warn(copy.node_at("metadata.name"), message, HELP);
        }
    }
}

/// Equal generators give equal names, though the clusters that they select are not known.
fn twin_sets(subject: &Subject, findings: &mut Findings) {
    let (mut seen, mut sets) = (HashMap::new(), HashSet::new());
    let unsure = subject.apps.iter().filter(|app| app.has_final_fields && !app.is_sure_to_exist);
    for set in unsure.map(|app| &app.object).filter(|set| sets.insert(set.id)) {
        let name = set.root.node_and_text("spec.template.metadata.name");
        let Some(((node, name), generators)) = name.zip(set.root.at("spec.generators")) else {
            continue;
        };
        let parent = subject.managers(set).next().map(|(app, _)| &app.name);
        let key = (parent, name, generators.yaml.to_json().to_string());
        if let Some(first) = seen.insert(key, set).filter(|_| parent.is_some())
            && first.name != set.name
        {
            findings.warn(node, format!("{first} generates Applications of these names too"), HELP);
        }
    }
}
