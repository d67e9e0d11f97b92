//! Two states of a repository, side by side.

use std::sync::OnceLock;

use super::stakes::is_prerequisite;
use super::state::DesiredState;
use super::tracked::{Fate, Tracked};
use crate::inventory::{App, Files, Inventory, Origin};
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
    judge(&Comparison::new(before, after, is_judged))
}

impl<'a> Comparison<'a> {
    pub fn new(
        before: DesiredState<'a>,
        after: DesiredState<'a>,
        is_judged: &'a dyn Fn(&App) -> bool,
    ) -> Self {
        Self { before, after, is_judged, lost_prerequisites: OnceLock::new() }
    }

    /// The same two states, with objects that run in both without a manifest.
    pub fn including<'o>(&self, unpruned: &[Tracked<'o>], home: &str) -> Comparison<'o>
    where
        'a: 'o,
    {
        let (old, new) = (&self.before, &self.after);
        let before = DesiredState::of(old.inventory, old.snapshot, old.origin, home, None);
        let after = DesiredState::of(new.inventory, new.snapshot, new.origin, home, Some(&before));
        let [before, after] = [before, after].map(|state| state.with_unpruned(unpruned));
        Comparison::new(before, after, self.is_judged)
    }

    /// The same object after the change, from the same Application if that still has it.
    pub fn successor(&self, old: &Tracked<'a>) -> Option<&Tracked<'a>> {
        let own = self.after.managed_by(&old.app.name, &old.identity);
        let from_same_file = own.iter().find(|new| new.object.path() == old.object.path());
        from_same_file.or(own.first()).or_else(|| self.after.get(&old.identity))
    }

    pub fn judged_objects(&self) -> impl Iterator<Item = &Tracked<'a>> {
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
}
