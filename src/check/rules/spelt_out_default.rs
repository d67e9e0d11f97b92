use crate::check::facts::FACTS;
use crate::check::workloads::nodes_at;
use crate::check::{Findings, Subject};
use crate::inventory::{App, FileNode, Source};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let ignores_children = |parent: &App| {
        let mut entries = parent.manifest.items_at("spec.ignoreDifferences");
        entries.any(|entry| matches!(entry.text_at("kind"), Some("Application" | "*")))
    };
    let mut is_ignored_everywhere = None;
    for app in subject.apps.iter().filter(|app| app.has_final_fields && !app.is_generated()) {
        for node in app.sources.iter().filter_map(dropped) {
            let mut parents = subject.managers(&app.object).map(|(parent, _)| parent);
            let Some(parent) = parents.find(|it| !it.is_assumed && !ignores_children(it)) else {
                continue;
            };
            if *is_ignored_everywhere.get_or_insert_with(|| {
                subject.mentions("ignoreDifferences.argoproj.io_Application")
            }) {
                return;
            }
            let message = format!(
                "Argo CD drops this default from `{}`, so `{}` stays OutOfSync",
                app.name, parent.name
            );
            findings.warn(node, message, "remove it, and a block that it leaves empty");
        }
    }
}

/// The first setting that is gone once Argo CD has written the Application back.
fn dropped<'a>(source: &Source<'a>) -> Option<FileNode<'a>> {
    let mut switches = FACTS.dropped_switches.iter().flat_map(|path| nodes_at(source.node, path));
    let is_empty = |tool: &&str| {
        source.node.at(tool).is_some_and(|it| it.text().is_none() && it.yaml.entries().is_empty())
    };
    let empty_block =
        || source.node.key_at(["directory", "helm", "kustomize"].into_iter().find(is_empty)?);
    switches.find(|node| node.text() == Some("false")).or_else(empty_block)
}
