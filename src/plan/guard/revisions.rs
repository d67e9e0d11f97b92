//! Applications that would read another branch or another repository than this tree stands for.

use std::collections::{BTreeMap, HashSet};

use super::assessment::{Assessment, Cause};
use crate::error::Result;
use crate::inventory::{App, Source};
use crate::plan::comparison::{Comparison, RepoState, compare};
use crate::plan::repository::Repository;
use crate::repo::Snapshot;
use crate::tree;
use crate::url::is_same_repository;

/// Applications that go from one `targetRevision` to another.
struct Switch<'a> {
    from: &'a str,
    to: &'a str,
    apps: HashSet<&'a str>,
}

impl<'a> Comparison<'a> {
    /// The sources in this repository of each Application that stays, before and after.
    fn kept_sources(&self) -> impl Iterator<Item = (&'a App<'a>, &'a Source<'a>, &'a Source<'a>)> {
        let is_here = |it: &Source| {
            it.url.as_deref().is_some_and(|url| self.before.origin.is_this_repository(url))
        };
        let pairs = self.kept_apps().flat_map(|(old, new)| {
            old.sources.iter().zip(&new.sources).map(move |(was, is)| (old, was, is))
        });
        pairs.filter(move |(_, was, is)| is_here(was) && is_here(is))
    }

    pub fn warn_of_other_repository(&self, found: &mut Assessment) {
        let moved = self.kept_sources().find_map(|(_, was, is)| {
            let (was, is) = (was.url.as_deref()?, is.url.as_deref()?);
            (!is_same_repository(was, is)).then_some(is)
        });
        found.warnings.extend(moved.map(|url| {
            let loss = self.prunes_what_is_lacking(|_| true);
            format!("Argo CD would read {url}, which planewright cannot see. Push this commit there first: {loss}")
        }));
    }

    /// Compares what each Application reads at its old revision with what it finds at its new one.
    pub fn judge_revisions(&self, repository: &Repository, found: &mut Assessment) -> Result<()> {
        let mut switches: BTreeMap<[&str; 2], HashSet<&str>> = BTreeMap::new();
        for (app, was, is) in self.kept_sources() {
            let [from, to] = [was, is].map(|source| {
                let revision = source.revision.as_deref().filter(|it| *it != "HEAD");
                revision.map_or(repository.followed, |it| it.trim_start_matches("refs/heads/"))
            });
            if from != to {
                switches.entry([from, to]).or_default().insert(&app.name);
            }
        }
        for ([from, to], apps) in switches {
            found.extend(self.assess_switch(Switch { from, to, apps }, repository)?);
        }
        Ok(())
    }

    fn assess_switch(&self, switch: Switch, repository: &Repository) -> Result<Assessment> {
        let Switch { from, to, apps } = switch;
        let mut found = Assessment::default();
        let is_switched = |app: &App| apps.contains(app.name.as_str());
        let mut judge = |before: &Snapshot, after: &Snapshot| {
            let before = RepoState { snapshot: before, origin: self.before.origin };
            let after = RepoState { snapshot: after, origin: self.after.origin };
            let switched = compare(before, after, repository.home, &is_switched, |it| it.assess());
            let on_switch = |it| format!("once Argo CD reads {to} instead of {from}, {it}");
            found.warnings.extend(switched.warnings.iter().map(on_switch));
            for mut hazard in switched.hazards {
                hazard.reason += &format!(", once Argo CD reads {to} instead of {from}");
                hazard.cause = Cause::OtherBranch;
                found.hazards.push(hazard);
            }
        };
        if repository.branch == Some(to) {
            // They will read this very commit, which need not descend from what they read now.
            match repository.at_revision(from)?.first() {
                Some(old) => judge(old, self.after.snapshot),
                None => found.warnings.push(format!(
                    "Argo CD would read {to} instead of {from}, which is not known here: \
                     it prunes whatever only {from} has"
                )),
            }
            return Ok(found);
        }
        let targets = repository.at_revision(to)?;
        for mut target in targets.iter().cloned() {
            // The switched Applications and their parents come from this commit, and their children
            // from the new revision.
            let topmost = self.topmost_files(&is_switched);
            target.files.extend(tree::pick(&self.after.snapshot.files, topmost));
            judge(self.before.snapshot, &target);
        }
        let unknown = if targets.is_empty() { ", which is not known here" } else { "" };
        let loss = self.prunes_what_is_lacking(is_switched);
        found.warnings.push(format!(
            "Argo CD would read {to}{unknown}. Make sure that it has this commit before you push {from}: {loss}"
        ));
        Ok(found)
    }

    /// The files of the Applications that are not below a switched one.
    fn topmost_files(&self, is_switched: &dyn Fn(&App) -> bool) -> Vec<&'a str> {
        let (inventory, mut files) = (self.after.inventory, Vec::new());
        let mut open: Vec<&App> = self.after.roots.clone();
        let mut seen = HashSet::new();
        while let Some(app) = open.pop() {
            if seen.insert(&app.name) {
                files.push(app.object.path());
                if !is_switched(app) {
                    open.extend(app.children.iter().map(|&it| &inventory.apps[it]));
                }
            }
        }
        files
    }
}
