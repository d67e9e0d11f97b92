//! Two states of a repository, side by side.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::assessment::{Assessment, Cause, Leaving, Leftover, Risk, some_of};
use super::left_behind;
use super::removal::{is_known, is_prerequisite};
use super::state::DesiredState;
use super::tracked::{Fate, Tracked};
use crate::inventory::{App, Files, Inventory, Origin, Pin, Reference};
use crate::repo::Snapshot;

/// The files at one moment, and how Applications spell them.
#[derive(Clone, Copy)]
pub struct RepoState<'s> {
    pub snapshot: &'s Snapshot,
    pub origin: &'s Origin,
}

pub struct Comparison<'a> {
    pub before: DesiredState<'a>,
    pub after: DesiredState<'a>,
    /// Whether the harm to what an Application manages is asked for.
    pub is_judged: &'a dyn Fn(&App) -> bool,
    lost_prerequisites: OnceLock<Vec<Lost<'a>>>,
}

/// A prerequisite of cloud resources that is removed, or a config that now points elsewhere.
pub struct Lost<'a> {
    pub managed: Tracked<'a>,
    /// Whether that is sure. A config may still lead to the same place.
    pub is_certain: bool,
}

/// Reads both states, and lends them to `judge`. `home` is the platform's folder in their trees.
pub fn compare<T>(
    before: RepoState,
    after: RepoState,
    home: &str,
    is_judged: &dyn Fn(&App) -> bool,
    judge: impl FnOnce(&Comparison) -> T,
) -> T {
    let old_files = Files::parse(&before.snapshot.files);
    let new_files = old_files.reparse(&after.snapshot.files);
    let (old, new) = rayon::join(
        || Inventory::of(&old_files, before.origin),
        || Inventory::of(&new_files, after.origin),
    );
    let before = DesiredState::of(&old, before.snapshot, before.origin, home, None);
    let after = DesiredState::of(&new, after.snapshot, after.origin, home, Some(&before));
    judge(&Comparison { before, after, is_judged, lost_prerequisites: OnceLock::new() })
}

impl<'a> Comparison<'a> {
    /// The same two states, with objects that run in both without a manifest.
    pub fn including<'o>(&self, unpruned: &[Tracked<'o>], home: &str) -> Comparison<'o>
    where
        'a: 'o,
    {
        let (old, new) = (&self.before, &self.after);
        let before = DesiredState::of(old.inventory, old.snapshot, old.origin, home, None);
        let after = DesiredState::of(new.inventory, new.snapshot, new.origin, home, Some(&before));
        let [before, after] = [before, after].map(|state| state.with_unpruned(unpruned));
        Comparison { before, after, is_judged: self.is_judged, lost_prerequisites: OnceLock::new() }
    }

    /// All that the two states show by themselves.
    pub fn assess(&self) -> Assessment {
        let mut found = Assessment::default();
        let mut unknown = Vec::new();
        for old in self.judged_objects() {
            let (fate, new) = (self.after.fate_of(old), self.successor(old));
            let risk = match (fate, new) {
                (Fate::Kept, Some(new)) => self.risk_of_rewriting(old, new),
                (Fate::HandedOver, _) => None,
                _ => self.risk_of_losing(old, fate),
            };
            let risk = risk.or_else(|| self.risk_to_dependents(old, new));
            if new.is_none() && !matches!(risk, Some(Risk::Certain(..))) {
                let (object, file) = (old.to_string(), old.object.path().to_owned());
                found.leaving.push(Leaving { object, file, leftover: Leftover::of(&old.object) });
            }
            match risk {
                Some(risk) => found.add_object(old, risk),
                None if matches!(fate, Fate::Pruned | Fate::Cascaded) && !is_known(&old.object) => {
                    unknown.push(old)
                }
                None => {}
            }
        }
        let reason =
            "would be deleted, and planewright does not know what its operator deletes with it";
        found.warn_of(unknown, reason);
        self.judge_races(&mut found);
        self.judge_inputs(&mut found);
        found.warnings.extend(self.older_argocd());
        self.judge_applications(&mut found);
        self.judge_additions(&mut found);
        self.judge_unreadable_files(&mut found);
        self.warn_of_unseen_users(&mut found);
        self.judge_unseen_apps(&mut found);
        self.find_duplicates(&mut found);
        left_behind::judge(self, &mut found);
        self.judge_references(&mut found);
        found.tidy();
        found
    }

    /// Argo CD ignores an option that it does not know, including one that blocks a deletion.
    fn older_argocd(&self) -> Option<String> {
        let [was, is] = [&self.before, &self.after]
            .map(|it| it.inventory.pins.iter().filter_map(Pin::argocd_series).min());
        let (major, minor) = is.filter(|_| is < was)?;
        Some(format!(
            "Argo CD would go back to {major}.{minor}, which ignores newer sync options such as \
             `Prune=confirm`: make sure that none of them is blocking a deletion"
        ))
    }

    /// The same object after the change, from the same Application if that still has it.
    pub fn successor(&self, old: &Tracked<'a>) -> Option<&Tracked<'a>> {
        let own = self.after.managed_by(&old.app.name, &old.identity);
        let from_same_file = own.iter().find(|new| new.object.path() == old.object.path());
        from_same_file.or(own.first()).or_else(|| self.after.get(&old.identity))
    }

    fn judged_objects(&self) -> impl Iterator<Item = &Tracked<'a>> {
        self.before.iter().filter(|it| (self.is_judged)(it.app))
    }

    /// The objects that only the state after the change has.
    pub fn additions(&self) -> impl Iterator<Item = &Tracked<'a>> {
        self.after.iter().filter(|it| self.before.get(&it.identity).is_none())
    }

    /// Each Application that stays, before and after the change.
    pub fn kept_apps(&self) -> impl Iterator<Item = (&'a App<'a>, &'a App<'a>)> {
        self.before.apps().filter_map(|old| Some((old, self.after.app_named(&old.name)?)))
    }

    /// The certain ones come first.
    pub fn lost_prerequisites(&self) -> &[Lost<'a>] {
        let as_lost = |old: &Tracked<'a>| {
            let is_certain = match self.successor(old) {
                Some(new) if self.after.fate_of(old) == Fate::Kept => {
                    let is_config = old.object.is_provider_config();
                    is_config.then(|| self.account_changes(old, new))?.first()?.is_certain
                }
                _ => true,
            };
            Some(Lost { managed: *old, is_certain })
        };
        self.lost_prerequisites.get_or_init(|| {
            let prerequisites = self.judged_objects().filter(|it| is_prerequisite(&it.object));
            let mut lost: Vec<_> = prerequisites.filter_map(as_lost).collect();
            lost.sort_by_key(|it| !it.is_certain);
            lost
        })
    }

    /// What a symlink, a kustomization or a list of values files would look for in vain.
    fn judge_references(&self, found: &mut Assessment) {
        let (old, new) = (self.before.inventory, self.after.inventory);
        let known: BTreeSet<_> = old.broken.iter().map(|it| &it.path).collect();
        for it in new.broken.iter().filter(|it| !known.contains(&it.path)) {
            let warning =
                format!("{} refers to {}, which is not there", it.node.file.path, it.path);
            found.warnings.extend((it.reference != Reference::SourcePath).then_some(warning));
        }

        let exists = |files: &Files, path: &str| files.has_file(path) || files.has_folder(path);
        for link in self.after.snapshot.links.keys() {
            let Some(target) = self.after.snapshot.target_of(link) else { continue };
            if exists(old.files, &target) && !exists(new.files, &target) {
                let reason = format!("leads to {target}, which would be removed");
                found.add("the symlink", link, Risk::Certain(Cause::BrokenLink, reason));
            }
        }
    }

    /// The warning for Applications that are to read a revision which may lack some of their objects.
    pub fn prunes_what_is_lacking(&self, is_meant: impl Fn(&App) -> bool) -> String {
        let at_stake =
            self.before.iter().filter(|it| is_meant(it.app) && self.before.is_valuable(it));
        let examples = some_of(at_stake).map(|it| format!(", such as {it}"));
        format!("Argo CD prunes whatever it lacks{}", examples.unwrap_or_default())
    }
}
