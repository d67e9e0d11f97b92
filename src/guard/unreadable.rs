//! A manifest that does not parse may be a resource that is running, from before its last edit.

use std::collections::HashSet;

use super::assessment::{Assessment, Cause, Risk};
use super::comparison::Comparison;
use crate::inventory::{File, Inventory};

impl Comparison<'_> {
    /// Reports each synced file that cannot be read, if it leaves the sync or may need one of `lost`.
    pub(super) fn judge_unreadable_files(&self, lost: &[String], found: &mut Assessment) {
        let still_synced: HashSet<&str> =
            synced_files(self.after.inventory).map(|file| file.path.as_str()).collect();
        for file in synced_files(self.before.inventory) {
            let Some(error) = &file.error else { continue };
            let loss = match (still_synced.contains(file.path.as_str()), lost.first()) {
                (true, None) => continue,
                (true, Some(lost)) => format!("may need {lost}"),
                (false, _) => "would no longer be synced".to_owned(),
            };
            let reason = format!("{loss}, and cannot be read: {}", error.message);
            found.add("what it holds", &file.path, Risk::Certain(Cause::Removal, reason));
        }
    }
}

fn synced_files<'a>(inventory: &'a Inventory) -> impl Iterator<Item = &'a File> {
    let sources = inventory.apps.iter().flat_map(|app| &app.sources);
    let kustomized = inventory.builds.values().flat_map(|build| &build.inputs);
    sources.flat_map(|source| &source.manifest_files).chain(kustomized).copied()
}
