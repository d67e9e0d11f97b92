//! Which Application holds which other.

use std::collections::{BTreeSet, HashMap};

use super::budget::Limit;
use super::walk::Walk;
use super::{App, Inventory};

impl<'a> Walk<'a, '_> {
    /// Fills in every app's `children` and `parents`. One that lists itself is neither to itself.
    pub(super) fn link(&mut self, apps: &mut [App<'a>]) {
        let mut by_object: HashMap<usize, Vec<usize>> = HashMap::new();
        for (index, app) in apps.iter().enumerate() {
            by_object.entry(app.object.id).or_default().push(index);
        }
        for parent in 0..apps.len() {
            let own = apps[parent].object.id;
            let others = apps[parent].objects.iter().filter(|managed| managed.object.id != own);
            let groups: Vec<_> =
                others.filter_map(|managed| by_object.get(&managed.object.id)).collect();
            let count = groups.iter().map(|group| group.len()).sum();
            if let Err(limit) = self.budget.spend(Limit::Links, count) {
                self.cut_short(apps[parent].manifest, limit);
                apps[parent].has_all_objects = false;
                continue;
            }
            let mut children: Vec<usize> = groups.into_iter().flatten().copied().collect();
            children
                .sort_by_cached_key(|&child| (apps[child].object.wave(), &apps[child].name, child));
            children.dedup();
            for &child in &children {
                apps[child].parents.push(parent);
            }
            apps[parent].children = children;
        }
    }
}

impl Inventory<'_> {
    /// The apps that someone has to apply by hand: those that no other holds, and one of each
    /// ring of apps that only hold each other.
    pub fn roots(&self) -> Vec<usize> {
        let all = 0..self.apps.len();
        let mut roots: Vec<usize> = all.filter(|&app| self.apps[app].parents.is_empty()).collect();
        let mut reached = self.reach(roots.iter().copied());
        for start in 0..self.apps.len() {
            if !reached.contains(&start) {
                let mut seen = BTreeSet::new();
                let mut top = start;
                while seen.insert(top) {
                    top = self.apps[top].parents[0];
                }
                roots.push(top);
                reached.extend(self.reach([top]));
            }
        }
        roots
    }

    /// These apps, and all that they hold at any depth.
    pub fn reach(&self, from: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        self.reach_through(from, |_| true)
    }

    /// Like [`Self::reach`], but only below the apps that `descends` accepts.
    pub fn reach_through(
        &self,
        from: impl IntoIterator<Item = usize>,
        descends: impl Fn(usize) -> bool,
    ) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut open: Vec<usize> = from.into_iter().collect();
        while let Some(app) = open.pop() {
            if reached.insert(app) && descends(app) {
                open.extend(&self.apps[app].children);
            }
        }
        reached
    }
}
