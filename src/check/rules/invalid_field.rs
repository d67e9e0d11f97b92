use std::collections::HashSet;

use crate::check::validation::{self, Complaint, Topic};
use crate::check::{Findings, Subject};
use crate::inventory::{App, FileNode, Object};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let faulty: HashSet<usize> =
        validation::report(subject, Topic::Other, findings).into_iter().collect();
    for composition in subject.objects.iter().filter(|object| object.is_composition()) {
        function_inputs(subject, composition, findings);
    }
    let apps = subject.apps.iter().filter(|app| app.has_final_fields);
    for app in apps.filter(|app| !faulty.contains(&app.object.id)) {
        if let Some((node, what, help)) = contradiction(app) {
            findings.error(node, format!("{} {what}", app.object), help);
        }
    }
}

/// The API server does not look inside a step's `input`, but the function does.
fn function_inputs(subject: &Subject, composition: &Object, findings: &mut Findings) {
    for step in composition.root.items_at("spec.pipeline") {
        let Some(input) = step.at("input").and_then(|it| Object::read(composition.id, it)) else {
            continue;
        };
        let input = Object { name: step.text_at("step").unwrap_or_default(), ..input };
        let complaints = validation::complaints(subject, &input, subject.is_synced(composition));
        // Which fields a function can do without, its schema does not say reliably.
        for Complaint { severity, node, message, help, .. } in
            complaints.into_iter().filter(|it| !it.is_lack)
        {
            findings.add(severity, node, format!("the input {message}"), help);
        }
    }
}

/// What the API server accepts and Argo CD then refuses.
fn contradiction<'a>(app: &App<'a>) -> Option<(FileNode<'a>, &'static str, &'static str)> {
    let key = |path| app.manifest.key_at(path);
    match (&app.destination.server, &app.destination.name) {
        (Some(server), Some(name)) if server.known().is_some() && name.known().is_some() => {
            let what = "names its cluster both by `server` and by `name`";
            return Some((name.node, what, "keep one"));
        }
        (None, None) => {
            return Some((key("spec.destination")?, "names no cluster", "add `server` or `name`"));
        }
        _ => {}
    }
    if app.sources.is_empty() && key("spec.sourceHydrator").is_none() {
        return Some((key("spec")?, "has no source", "add `source` or `sources`"));
    }
    let is_only_source = app.manifest.at("spec.sources").is_none();
    app.sources.iter().find_map(|source| {
        let url = source.url.as_ref()?.node;
        if source.chart.is_some() && source.revision.is_none() {
            Some((url, "names a chart without a version", "add `targetRevision`"))
        } else if source.path.is_none() && source.chart.is_none() && is_only_source {
            let what = "has a source with neither `path` nor `chart`";
            Some((url, what, "add one; the top folder is `path: .`"))
        } else {
            let second = source.node.key_at(source.tools().nth(1)?)?;
            Some((second, "has a source with settings for two tools", "keep one block"))
        }
    })
}
