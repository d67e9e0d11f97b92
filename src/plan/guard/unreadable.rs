//! A manifest that does not parse may be a resource that is running, from before its last edit.

use std::collections::HashSet;

use super::assessment::{Assessment, Cause, Risk};
use crate::error::Result;
use crate::inventory::{File, Files, Inventory};
use crate::plan::comparison::Comparison;
use crate::repo::{History, Snapshot};
use crate::tree::{self, Bytes, Changes, Tree};

/// How many of the commits that changed a file are searched for a version that parses.
const MAX_COMMITS: usize = 20;

/// `before` with each unreadable manifest that the change rewrites as it last parsed, if there is one:
/// Argo CD has not synced it since. Also a warning for each that has no such version in `history`.
pub fn as_last_synced(
    before: &Snapshot,
    after: &Snapshot,
    history: Option<&History>,
) -> Result<(Option<Snapshot>, Vec<String>)> {
    let rewritten = tree::filtered(&before.files, |path, old| {
        tree::is_yaml(path) && after.files.get(path).is_some_and(|new| new != old)
    });
    let (mut earlier, mut warnings) = (Changes::new(), Vec::new());
    for File { path, .. } in Files::parse(&rewritten).iter().filter(|file| file.error.is_some()) {
        match history.map(|it| last_readable(path, it)).transpose()?.flatten() {
            Some(content) => _ = earlier.insert(path.clone(), Some(content)),
            None => warnings.push(format!(
                "{path} could not be read, so planewright cannot see what its new version replaces"
            )),
        }
    }
    let running = (!earlier.is_empty()).then(|| before.changed(&earlier));
    Ok((running, warnings))
}

fn last_readable(path: &str, history: &History) -> Result<Option<Bytes>> {
    let from_top = [tree::join(history.folder(), path)];
    for commit in history.commits_changing(&from_top, MAX_COMMITS) {
        let content = history.read_paths(&commit, &from_top)?.remove(&from_top[0]);
        let mut version = Tree::from_iter(content.map(|it| (path.to_owned(), it)));
        if Files::parse(&version).get(path).is_some_and(|file| file.error.is_none()) {
            return Ok(version.remove(path));
        }
    }
    Ok(None)
}

impl Comparison<'_> {
    /// Reports each synced file that cannot be read, if it leaves the sync or may need a lost prerequisite.
    pub fn judge_unreadable_files(&self, found: &mut Assessment) {
        let still_synced: HashSet<&str> =
            synced_files(self.after.inventory).map(|file| file.path.as_str()).collect();
        for file in synced_files(self.before.inventory) {
            let Some(error) = &file.error else { continue };
            let is_synced = still_synced.contains(file.path.as_str());
            let (loss, is_certain) = match (is_synced, self.lost_prerequisites().first()) {
                (true, None) => continue,
                (true, Some(lost)) => (format!("may need {}", lost.managed), lost.is_certain),
                (false, _) => ("would no longer be synced".to_owned(), true),
            };
            let reason = format!("{loss}, and cannot be read: {}", error.message);
            // A hazard is shown beside its file, and a warning is not.
            let name = if is_certain { "the manifest" } else { &file.path };
            found.add(name, &file.path, Risk::certain_if(is_certain, Cause::Removal, reason));
        }
    }
}

fn synced_files<'a>(inventory: &'a Inventory) -> impl Iterator<Item = &'a File> {
    let sources = inventory.apps.iter().flat_map(|app| &app.sources);
    let kustomized = inventory.builds.values().flat_map(|build| &build.inputs);
    sources.flat_map(|source| &source.manifest_files).chain(kustomized).copied()
}
