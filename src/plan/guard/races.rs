//! Objects that are in Git before and after a change, and may be deleted in between.
//!
//! An Application may sync a commit with its old source, or hand an object over to another. And some
//! options make every sync delete an object before it applies it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::assessment::Assessment;
use crate::inventory::{ARGO_GROUP, App};
use crate::plan::comparison::Comparison;
use crate::plan::tracked::{Fate, Tracked};

impl<'a> Comparison<'a> {
    pub fn judge_races(&self, found: &mut Assessment) {
        let is_handed_over = |old: &&Tracked<'a>| self.after.fate_of(old) == Fate::HandedOver;
        let is_recreated_from_now = |old: &&Tracked<'a>| {
            !old.is_recreated() && self.successor(old).is_some_and(Tracked::is_recreated)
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
        let mut missed = self.missed_by_old_sources(|old| {
            old.parents.is_empty() || old.object.has_sync_option("Prune=false")
        });
        missed.retain(|it| self.after.fate_of(it) == Fate::Kept);
        missed
    }
}
