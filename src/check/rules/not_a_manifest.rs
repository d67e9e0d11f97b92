use std::collections::HashSet;

use crate::check::{Findings, Position, Severity, Subject};
use crate::inventory::{File, Source, is_kustomization};
use crate::text;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut has_plugins = None;
    let mut judged = HashSet::new();
    for app in subject.apps.iter().filter(|app| app.has_final_fields) {
        let sources =
            app.sources.iter().filter(|s| subject.context.stands_for(s.revision.as_deref()));
        for (location, fault) in sources.flat_map(|source| faults(source, &mut judged)) {
            findings.add(
                Severity::error_if(!*has_plugins.get_or_insert_with(|| subject.has_plugins())),
                location,
                format!("Application `{}` applies this file as it is, but {fault}", app.name),
                "correct or move the file, or leave it out with `directory.exclude`",
            );
        }
    }
}

/// A source that reads kustomizations is of the wrong type, which explains its other faults too.
///
/// Many Applications may read one file, so those in `judged` are passed over.
fn faults<'a>(source: &Source<'a>, judged: &mut HashSet<&'a str>) -> Vec<(Position<'a>, String)> {
    let mut kustomizations = source.misread_kustomizations();
    if let Some(first) = kustomizations.next() {
        let fault = match kustomizations.count() {
            0 => "it is a kustomization".to_owned(),
            more => format!("it is a kustomization, like {}", text::count(more, "other file")),
        };
        return vec![(first.into(), fault)];
    }
    let files = source.manifest_files.iter().copied();
    let files = files.filter(|file| !is_kustomization(&file.path) && judged.insert(&file.path));
    files.filter_map(fault).map(|(at, fault)| (at, fault.to_owned())).collect()
}

/// Argo CD passes over YAML that does not start like a manifest, but not over JSON.
fn fault(file: &File) -> Option<(Position<'_>, &'static str)> {
    let resembles_manifest =
        ["apiVersion:", "kind:", "metadata:"].iter().all(|key| file.text.contains(key));
    if file.is_template && resembles_manifest {
        let start = file.text.find("{{")?;
        let location = Position::Span(file, start..start + 2);
        return Some((location, "it has a placeholder outside quotes"));
    }
    let first = file.root()?;
    let is_misnamed_chart = ["Chart.yml", "chart.yml", "chart.yaml"].contains(&file.name())
        && first.at("kind").is_none()
        && first.at("apiVersion").is_some();
    if is_misnamed_chart {
        return Some((first.into(), "it is a chart's, which has to be named Chart.yaml"));
    }
    if first.at("kind").is_none() && !resembles_manifest && !file.path.ends_with(".json") {
        return None;
    }
    file.roots().find_map(|root| {
        let lacks = |path| root.at(path).is_none();
        let fault = if lacks("kind") {
            "this document has no `kind`"
        } else if lacks("apiVersion") {
            "this document has no `apiVersion`"
        } else if lacks("metadata.name") && lacks("metadata.generateName") && lacks("items") {
            "this document has no `metadata.name`"
        } else {
            return None;
        };
        Some((root.into(), fault))
    })
}
