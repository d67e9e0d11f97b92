//! What an Application finds in the new tree while it still has its old manifest.
//!
//! Applications sync on their own. So one may read a commit before its parent has given it that
//! commit's source. For a root, which is its own parent, that is certain.

use std::collections::{HashMap, HashSet};

use super::comparison::Comparison;
use super::state::would_sync;
use super::tracked::Tracked;
use crate::inventory::{App, Inventory, Source};
use crate::tree;

/// Where the old manifests of Applications are put into the new tree, to see what they find there.
const PREVIOUS: &str = ".previous";

impl<'a> Comparison<'a> {
    /// What Applications would prune if they synced the new tree with their old sources.
    pub fn missed_by_old_sources(&self, stays_behind: impl Fn(&App) -> bool) -> Vec<&Tracked<'a>> {
        let is_redirected = |old: &&App| {
            old.prunes()
                && match self.after.app_named(&old.name) {
                    Some(new) => !old.sources.iter().map(place).eq(new.sources.iter().map(place)),
                    // One that nothing prunes goes on syncing its old source for good.
                    None => stays_behind(old),
                }
        };
        let apps: HashMap<&str, &App> =
            self.before.apps().filter(is_redirected).map(|it| (&*it.name, it)).collect();
        if apps.is_empty() {
            return Vec::new();
        }
        let mut tree = self.after.snapshot.files.clone();
        let manifests: HashSet<&str> = apps.values().map(|app| app.object.path()).collect();
        tree.extend(manifests.into_iter().filter_map(|path| {
            Some((tree::join(PREVIOUS, path), self.before.snapshot.files.get(path)?.clone()))
        }));
        let files = self.after.inventory.files.reparse(&tree);
        let inventory = Inventory::of(&files, self.after.origin);

        let mut pruned = Vec::new();
        let is_stale = |app: &&App| tree::is_within(app.object.path(), PREVIOUS) && would_sync(app);
        for stale in inventory.apps.iter().filter(is_stale) {
            let Some(&old) = apps.get(stale.name.as_str()) else { continue };
            let finds: HashSet<_> =
                stale.objects.iter().map(|it| inventory.identity(stale, it)).collect();
            pruned.extend(self.before.of_app(old).filter(|it| {
                !finds.contains(&it.identity) && !it.object.has_sync_option("Prune=false")
            }));
        }
        pruned
    }
}

/// Which files a source reads.
fn place(source: &Source) -> (Option<String>, Option<serde_json::Value>) {
    (source.folder.clone(), source.node.at("directory").map(|it| it.yaml.to_json()))
}
