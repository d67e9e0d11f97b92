//! Objects that are in Git before and after a change, and may be deleted in between.
//!
//! Applications sync on their own. So one may read a commit with its old source, before its parent has
//! given it that commit's new one. For a root, which is its own parent, that is certain.
//! And some options make every sync delete an object before it applies it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::assessment::Assessment;
use super::comparison::Comparison;
use super::state::would_sync;
use super::tracked::{Fate, Tracked};
use crate::inventory::{ARGO_GROUP, App, Inventory, Source};
use crate::tree;

/// Where the old manifests of Applications are put into the new tree, to see what they find there.
const PREVIOUS: &str = ".previous";

impl<'a> Comparison<'a> {
    pub fn judge_races(&self, found: &mut Assessment) {
        let is_handed_over = |old: &&Tracked<'a>| self.after.fate_of(old) == Fate::HandedOver;
        let is_recreated_from_now = |old: &&Tracked<'a>| {
            !is_recreated(old) && self.successor(old).is_some_and(is_recreated)
        };
        // In another namespace it is another Application, and the old one is pruned.
        let changes_namespace = |old: &&Tracked<'a>| {
            let namesake = || self.after.app_named(old.identity.name);
            old.object.group == ARGO_GROUP
                && self.after.fate_of(old) == Fate::Pruned
                && namesake().is_some_and(|new| new.object.kind == old.object.kind)
        };
        let all = || self.before.iter();
        let mut open =
            Vec::from_iter(all().filter(is_handed_over).map(|it| (it, Fate::HandedOver)));
        open.extend(self.pruned_by_old_sources().into_iter().map(|it| (it, Fate::OldSource)));
        open.extend(all().filter(is_recreated_from_now).map(|it| (it, Fate::Recreated)));
        open.extend(all().filter(changes_namespace).map(|it| (it, Fate::HandedOver)));
        open.retain(|(it, _)| (self.is_judged)(it.app));

        // By the id of their manifest, which an ApplicationSet's Applications share.
        let mut cascading: HashMap<usize, Vec<&App>> = HashMap::new();
        for app in self.before.apps().filter(|app| app.cascades()) {
            cascading.entry(app.object.id).or_default().push(app);
        }
        let mut seen = HashSet::new();
        let mut interrupted: BTreeMap<Fate, BTreeSet<String>> = BTreeMap::new();
        while let Some((managed, fate)) = open.pop() {
            if !seen.insert(managed.identity) {
                continue;
            }
            match self.risk_of_losing(managed, fate) {
                Some(risk) => found.add_object(managed, risk),
                None if managed.object.group != ARGO_GROUP => {
                    interrupted.entry(fate).or_default().insert(managed.to_string());
                }
                // An Application comes back with no harm done, unless it takes its objects along.
                None => {
                    for &app in cascading.get(&managed.object.id).into_iter().flatten() {
                        let goes = |it: &&Tracked| it.is_deleted_with_its_application();
                        open.extend(self.before.of_app(app).filter(goes).map(|it| (it, fate)));
                        let unseen = self.before.blind_spot(app);
                        let unseen =
                            unseen.map(|it| format!("what {} installs from {it}", app.name));
                        interrupted.entry(fate).or_default().extend(unseen);
                    }
                }
            }
        }
        for (fate, names) in interrupted {
            found.warn_of(names, &fate.to_string());
        }
    }

    /// What stays in Git, but is not where its Application's old source looks.
    fn pruned_by_old_sources(&self) -> Vec<&Tracked<'a>> {
        let is_redirected = |old: &&App| {
            old.prunes()
                && match self.after.app_named(&old.name) {
                    Some(new) => !old.sources.iter().map(place).eq(new.sources.iter().map(place)),
                    // One that nothing prunes goes on syncing its old source for good.
                    None => old.parents.is_empty() || old.object.has_sync_option("Prune=false"),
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
                !finds.contains(&it.identity)
                    && !it.object.has_sync_option("Prune=false")
                    && self.after.fate_of(it) == Fate::Kept
            }));
        }
        pruned
    }
}

/// Whether a sync deletes the object and creates it again: as a hook, or by force.
fn is_recreated(managed: &Tracked) -> bool {
    let has =
        |option| managed.object.has_sync_option(option) || managed.app.has_sync_option(option);
    let hook = managed.object.annotation("argocd.argoproj.io/hook").and_then(|it| it.text());
    has("Replace=true") && has("Force=true") || hook.is_some_and(|phase| phase != "Skip")
}

/// Which files a source reads.
fn place(source: &Source) -> (Option<String>, Option<serde_json::Value>) {
    (source.folder.clone(), source.node.at("directory").map(|it| it.yaml.to_json()))
}
