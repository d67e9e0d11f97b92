//! The files that stay where they are while the Application that reads them moves on.

use std::collections::{BTreeMap, BTreeSet};

use super::Hazard;
use super::holdings::Holdings;
use crate::inventory::{App, Content};
use crate::tree::{self, Tree};

/// The folders of a chart from which Helm makes objects.
const CHART_PARTS: [&str; 3] = ["templates", "crds", "charts"];

/// One hazard for each such file of `files`, the tree after the change.
pub fn find(before: &Holdings, after: &Holdings, files: &Tree) -> Vec<Hazard> {
    let synced: BTreeSet<&str> = after.apps().flat_map(folders).collect();
    let mut hazards = BTreeMap::new();
    for old in before.apps() {
        let Some(new) = after.app_named(&old.name) else { continue };
        let is_moved = !folders(old).eq(folders(new));
        let unheld = old.holds.iter().filter(|_| is_moved).map(|held| held.object).filter(|it| {
            !new.holds
                .iter()
                .any(|held| held.object.is(it.group, it.kind) && held.object.name == it.name)
        });
        let unheld = unheld.map(|it| it.root.file).filter(|it| files.contains_key(&it.path));
        let left = unheld.map(|it| &*it.path).chain(other_inputs(old, new, &synced, files));
        for file in left {
            let now: Vec<&str> = folders(new).collect();
            hazards.entry(file).or_insert_with(|| Hazard {
                object: format!("Application {}", old.name),
                file: file.to_owned(),
                reason: format!("would move to {}, and leave this file behind", now.join(", ")),
            });
        }
    }
    hazards.into_values().collect()
}

fn folders<'a>(app: &'a App) -> impl Iterator<Item = &'a str> {
    app.sources.iter().filter_map(|source| source.folder.as_deref())
}

/// What a chart or a kustomization may read without its being a manifest: templates, values, patches.
fn other_inputs<'t>(
    old: &App,
    new: &App,
    synced: &BTreeSet<&str>,
    files: &'t Tree,
) -> Vec<&'t str> {
    let mut left = Vec::new();
    for (was, is) in old.sources.iter().zip(&new.sources) {
        let Some((from, to)) = was.folder.as_ref().zip(is.folder.as_ref()) else { continue };
        if from == to || !matches!(was.content, Content::Helm | Content::Kustomize) {
            continue;
        }
        // As it does when one environment is held back. The values then stay in use.
        let chart_stays = files.contains_key(&tree::join(from, "Chart.yaml"));
        left.extend(tree::under(files, from).map(|(path, _)| path).filter(|path| {
            let inner = path[from.len()..].trim_start_matches('/');
            let is_input = match inner.split_once('/') {
                Some((folder, _)) if CHART_PARTS.contains(&folder) => true,
                _ => !chart_stays && !inner.ends_with(".md"),
            };
            let mut between = tree::folders_of(path).take_while(|folder| folder != from);
            is_input
                && !between.any(|folder| synced.contains(folder))
                && !is.value_files.iter().any(|file| file.path == *path)
                && !files.contains_key(&tree::join(to, inner))
        }));
    }
    left
}
