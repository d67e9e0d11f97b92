use std::collections::{HashMap, HashSet};

use crate::check::{Findings, Severity, Subject};
use crate::inventory::App;
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    applications(subject, findings);
    objects(subject, findings);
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
        if source.misread_kustomizations().next().is_some() {
            continue;
        }
        let mut seen = HashMap::new();
        let own = app.objects.get(source.objects.clone()).unwrap_or_default();
        for managed in own.iter().filter(|it| !it.is_patched && !it.name.is_empty()) {
            let identity = subject.identity(app, managed);
            if let Some(first) = seen.insert(identity, managed.object)
                && reported.insert(managed.object.id)
            {
                let is_harmless = first.root.yaml.to_json() == managed.object.root.yaml.to_json()
                    && !subject.is_kustomized(first.root.file);
                let (name, path) = (&app.name, first.path());
                findings.add(
                    Severity::error_if(!is_harmless),
                    managed.object.node_at("metadata.name"),
                    format!("Application `{name}` has {identity} already, from {path}"),
                    "remove or rename one: otherwise one overwrites the other",
                );
            }
        }
    }
}
