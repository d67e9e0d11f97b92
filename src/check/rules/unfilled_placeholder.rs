use crate::check::{Findings, Severity, Subject};
use crate::expand::applicationset::tags;
use crate::inventory::{App, FileNode};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for app in subject.apps.iter().filter(|app| !app.is_generated() && app.has_final_fields) {
        for node in addresses(app) {
            let Some(tag) = node.text().and_then(|text| tags(text).next()) else { continue };
            findings.add(
                Severity::error_if(subject.is_synced(&app.object)),
                node,
                format!("`{tag}` stays as it is, since this Application has no template"),
                "write the value out, or generate the Application with an ApplicationSet",
            );
        }
    }
}

/// The fields that Argo CD reads itself. A chart may have a use for a template in its values.
fn addresses<'a>(app: &App<'a>) -> impl Iterator<Item = FileNode<'a>> {
    let place = &app.destination;
    let own = [&app.project, &place.server, &place.name, &place.namespace].into_iter().flatten();
    let of_sources = app.sources.iter().flat_map(|it| {
        [&it.url, &it.revision, &it.path, &it.chart].into_iter().flatten().chain(&it.value_paths)
    });
    own.chain(of_sources).map(|text| text.node).chain(app.manifest.at("metadata.name"))
}
