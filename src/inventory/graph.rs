//! Which Application manages which other.

use std::collections::BTreeSet;

use super::Inventory;

impl Inventory<'_> {
    /// The apps that someone has to apply by hand: those that no other manages, and one of each
    /// cycle of apps that only manage each other.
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

    /// These apps, and all that they manage at any depth.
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
