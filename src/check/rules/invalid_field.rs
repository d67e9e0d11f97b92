use std::collections::HashSet;

use crate::check::shape::{FieldProblem, Shape};
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, App, FileNode};
use crate::yaml;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let outline = yaml::parse(include_str!("invalid_field.yaml")).expect("the outline is valid");
    let mut faulty = HashSet::new();
    for kind in outline[0].entries().iter().filter(|entry| entry.name() != "shared") {
        let shape = Shape::from_outline(&kind.value);
        for object in subject.of_kind(ARGO_GROUP, kind.name()) {
            let mut field_errors = shape.field_errors(object.root, object.node_at("kind"), "");
            // A field that is misplaced or patched in later is not missing as well.
            if subject.is_patched(object)
                || field_errors.iter().any(|m| m.problem == FieldProblem::Misplaced)
            {
                field_errors.retain(|error| error.problem != FieldProblem::Missing);
            }
            for error in field_errors {
                faulty.insert(object.id);
                let severity = Severity::error_if(error.problem != FieldProblem::Unknown);
                findings.add(severity, error.node, format!("{object} {}", error.what), error.help);
            }
        }
    }
    let apps = subject.apps.iter().filter(|app| app.has_final_fields);
    for app in apps.filter(|app| !faulty.contains(&app.object.id)) {
        if let Some((node, what, help)) = contradiction(app) {
            findings.error(node, format!("{} {what}", app.object), help);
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
