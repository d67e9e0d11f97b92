use std::collections::HashSet;

use crate::check::examples::is_example_folder;
use crate::check::facts::FACTS;
use crate::check::{Findings, Subject};
use crate::inventory::{ARGO_GROUP, Content, Obstacle, Source};
use crate::tree;

/// With more unsynced folders than this, and than synced ones, the Applications are elsewhere.
const MAX_STRAYS: usize = 5;

pub fn check(subject: &Subject, findings: &mut Findings) {
    if !sees_every_application(subject) {
        return;
    }
    let in_use = subject.objects.iter().filter(|object| {
        // Applications may be applied by hand, and so may Argo CD's own install.
        subject.is_synced(object) || object.group == ARGO_GROUP && object.kind.starts_with("App")
    });
    let installs = subject.argocd_pins().map(|(pin, _)| pin.node.file);
    let in_use: HashSet<&str> =
        in_use.map(|object| object.root.file).chain(installs).map(|file| file.folder()).collect();
    let synced: HashSet<&str> = subject.sources().filter_map(|it| it.folder.as_deref()).collect();
    let is_in_subchart = |folder| {
        let mut managers = tree::folders_of(folder).filter(|it| tree::file_name(it) == "charts");
        managers.any(|it| {
            synced.contains(tree::parent(it)) && subject.files.chart(tree::parent(it)).is_some()
        })
    };
    let (mut reported, mut strays) = (HashSet::new(), Vec::new());
    for object in subject.objects.iter().filter(|object| !object.name.is_empty()) {
        let folder = object.root.file.folder();
        let is_by_hand =
            |part: &str| part.starts_with(['.', '_']) || FACTS.applied_by_hand.has(part);
        if folder.is_empty()
            || in_use.contains(folder)
            || synced.contains(folder)
            || is_in_subchart(folder)
            || is_example_folder(folder)
            || folder.split('/').any(is_by_hand)
            || subject.is_data(object.root.file)
            || !reported.insert(folder)
            || reported.contains(tree::parent(folder))
        {
            continue;
        }
        strays.push(object);
    }
    if strays.len() > synced.len().max(MAX_STRAYS) {
        return;
    }
    for object in strays {
        let folder = object.root.file.folder();
        let stops_above = |source: &Source| {
            source.content == Content::Directory
                && !source.node.is_true_at("directory.recurse")
                && source.folder.as_deref() == Some(tree::parent(folder))
        };
        let help = match subject.apps.iter().find(|app| app.sources.iter().any(stops_above)) {
            Some(app) => {
                format!("`{}` syncs only the folder above: set `directory.recurse: true`", app.name)
            }
            None => "add an Application or a kustomization's entry for it, or remove it".to_owned(),
        };
        findings.warn(object.node_at("kind"), format!("no Application syncs `{folder}`"), help);
    }
}

/// A broken or unreadable Application may be the very one that was meant for a folder.
fn sees_every_application(subject: &Subject) -> bool {
    let hides_paths = |obstacle| {
        matches!(obstacle, Obstacle::Placeholder | Obstacle::Program | Obstacle::TooLarge)
    };
    subject.apps.iter().any(|app| !app.objects.is_empty())
        && subject.apps.iter().all(|app| app.has_final_fields && !app.sources.is_empty())
        && subject.sources().all(|source| {
            source.url.is_some() && (source.path.is_some() || source.content != Content::Unknown)
        })
        && subject.broken.is_empty()
        && subject.failures.is_empty()
        && !subject.unfollowed.iter().any(|entry| hides_paths(entry.obstacle))
        && !["Application", "ApplicationSet"].iter().any(|kind| subject.may_hide(ARGO_GROUP, kind))
        && !subject.pins.iter().any(|pin| pin.name == "argocd-apps")
}
