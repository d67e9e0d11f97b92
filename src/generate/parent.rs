//! The files that a commit is made on top of, and how the work tree differs from them.

use std::collections::BTreeSet;

use super::{Plan, Project, record};
use crate::error::Result;
use crate::inventory::Files;
use crate::merge::{Decision, same_content};
use crate::names::RelativePath;
use crate::repo::{History, Snapshot, base};
use crate::spec;
use crate::tree::{self, Tree};

pub struct Parent<'p> {
    project: &'p Project,
    /// As HEAD has them, with its own spec.
    pub files: Tree,
    committed: Snapshot,
    /// The files, but for the spec, in which the work tree differs from HEAD.
    uncommitted: BTreeSet<String>,
    /// Whether a sparse checkout hides some of HEAD's files.
    is_sparse: bool,
}

impl<'p> Parent<'p> {
    pub fn of(project: &'p Project, plan: &Plan, history: Option<&History>) -> Result<Self> {
        let (mut committed, hidden) = match history {
            Some(history) => {
                (history.committed(&project.disk)?, history.outside_sparse_checkout()?)
            }
            None => Default::default(),
        };
        if !project.git.has_commits && !project.is_generated() {
            // A first commit takes in the files that it adds to, and the templates that it renders.
            committed.files = tree::filtered(&project.disk, |path, _| {
                plan.changes.contains_key(path) || plan.is_own_template(path)
            });
        }
        let files = std::mem::take(&mut committed.files);
        let paths = files.keys().chain(project.disk.keys());
        let differs = |path: &&String| {
            files.get(*path) != project.disk.get(*path)
                && *path != spec::FILE_NAME
                && !hidden.contains(*path)
        };
        let uncommitted = paths.filter(differs).cloned().collect();
        Ok(Self { project, files, committed, uncommitted, is_sparse: !hidden.is_empty() })
    }

    pub fn is_work_tree(&self) -> bool {
        self.uncommitted.is_empty() && !self.is_sparse && self.committed.links == self.project.links
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { files: self.files.clone(), ..self.committed.clone() }
    }

    /// The uncommitted files that make the commit differ from the one that a fresh clone would get.
    pub fn files_that_change_the_result(&self, plan: &Plan) -> BTreeSet<String> {
        if self.uncommitted.is_empty() {
            return BTreeSet::new();
        }
        // A spec that is a symlink goes into the commit as that link, without its content.
        if self.project.links.contains_key(spec::FILE_NAME)
            && self.files.get(spec::FILE_NAME) != self.project.disk.get(spec::FILE_NAME)
        {
            return self.uncommitted_behind(self.committed.target_of(spec::FILE_NAME).as_deref());
        }
        let in_clone = self.snapshot().changed(&self.project.spec_on_disk());
        let replay =
            self.project.with_files(in_clone).and_then(|it| plan.replay(&it, Decision::Undecided));
        let Ok(replay) = replay else { return self.uncommitted_behind([]) };

        let differs = |path: &&str| match [plan, &replay]
            .map(|it| tree::get_after(&self.files, &it.changes, path))
        {
            [Some(here), Some(in_clone)] => !same_content(here, in_clone),
            [here, in_clone] => here.is_some() != in_clone.is_some(),
        };
        let changed = plan.changes.keys().chain(replay.changes.keys()).map(String::as_str);
        let differing: Vec<&str> = changed
            // It lists the files that are absent, which is no matter for the commit.
            .filter(|path| *path != record::STATE)
            .filter(differs)
            .chain(replay.conflicts.iter().map(|conflict| conflict.file.as_str()))
            .collect();
        if differing.is_empty() { BTreeSet::new() } else { self.uncommitted_behind(differing) }
    }

    /// The uncommitted files to blame for a problem with `paths`: those themselves, or failing that
    /// the ones that planewright or Argo CD reads, or failing that all.
    pub fn uncommitted_behind<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> BTreeSet<String> {
        fn original(path: &str) -> &str {
            base::original_path(path).unwrap_or(path)
        }
        let paths: BTreeSet<&str> = paths.into_iter().map(original).collect();
        let is_read = |path: &str| {
            Files::reads(path)
                || path.ends_with(".j2")
                || self.project.base.files.contains_key(path)
        };
        let those = |test: &dyn Fn(&str) -> bool| {
            let files = self.uncommitted.iter().filter(|path| test(original(path)));
            Some(Vec::from_iter(files)).filter(|files| !files.is_empty())
        };
        let blamed = those(&|path| paths.contains(path)).or_else(|| those(&is_read));
        let blamed = blamed.unwrap_or_else(|| self.uncommitted.iter().collect());
        let shown = |path: &String| match base::is_own(path) {
            true => format!("{}/", base::FOLDER),
            false => path.clone(),
        };
        blamed.into_iter().map(shown).collect()
    }
}

impl Plan {
    /// Whether the render reads this file, from the spec's `templates` or one of its `catalogs`.
    pub(super) fn is_own_template(&self, path: &str) -> bool {
        let is_in = |folder: &RelativePath| tree::is_within(path, folder);
        self.spec.catalogs.iter().any(is_in)
            || self.spec.templates.iter().any(is_in) && path.ends_with(".j2")
    }
}
