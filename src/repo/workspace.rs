//! A folder that is open for writing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::commit::{Applied, CommitRequest, Setup};
use super::disk::{real_path, step};
use super::git::{Git, Head, IndexLock};
use super::journal::{Journal, JournalPlan, has_plan};
use super::lock::{is_locked, lock};
use super::recover::{Recovery, Trigger, settle};
use super::{base, preflight};
use crate::error::{Error, Result};
use crate::tree::{Changes, Tree};

/// Whether a killed run left a change in `dir` unfinished. The next writing command settles it.
///
/// A run that is still alive does not count: its pre-commit hook may be the one that asks.
pub fn has_interrupted_change(dir: &Path) -> bool {
    let work_tree = || Some(Git::find(&real_path(dir).ok()?).ok()??.root);
    has_plan(dir) && !is_locked(work_tree().as_deref().unwrap_or(dir))
}

#[derive(Default)]
pub struct Workspace {
    dir: PathBuf,
    /// On Git's whole work tree, or else on `dir`, as soon as that exists.
    lock: OnceLock<File>,
    recovered: Option<String>,
    /// Tracked files that a sparse checkout keeps off the disk.
    hidden: BTreeSet<String>,
}

impl Workspace {
    /// Locks the folder and settles an interrupted change. A missing folder is not created yet.
    pub fn open(dir: &Path) -> Result<Self> {
        let dir = real_path(dir)?;
        let mut workspace = Self { dir, ..Self::default() };
        if let Some(git) = Git::find(&workspace.dir)? {
            workspace.lock = lock(&git.root)?.into();
            IndexLock::clear_abandoned(&git)?;
            workspace.hidden = git.hidden()?;
        } else if workspace.dir.exists() {
            workspace.lock = lock(&workspace.dir)?.into();
        }
        if let Some(journal) = Journal::left_in(&workspace.dir)? {
            workspace.recovered = settle(&journal, Trigger::Interruption)?.describe();
        }
        // A generated file that is merely hidden would pass for one that the user deleted.
        workspace.refuse_hidden(|path| {
            base::is_own(path) || workspace.dir.join(base::stored_path(path)).exists()
        })?;
        Ok(workspace)
    }

    /// What `open` did about an interrupted change, if there was one.
    pub fn recovered(&self) -> Option<String> {
        self.recovered.clone()
    }

    /// Those of `paths` that are modified, staged, deleted or untracked.
    pub fn uncommitted<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<Vec<String>> {
        Git::find(&self.dir)?.map_or(Ok(Vec::new()), |git| git.uncommitted(paths))
    }

    /// Writes and commits `changes`, all or nothing. `before` is the folder as it was read.
    pub fn apply(
        &self,
        before: &Tree,
        changes: &Changes,
        commit: Option<&CommitRequest>,
    ) -> Result<Applied> {
        let mut writes = changes.clone();
        writes.retain(|path, content| before.get(path) != content.as_ref());
        self.refuse_hidden(|path| writes.contains_key(path))?;
        let old_commit = self.head()?.commit;

        if !writes.is_empty() || self.has_work(changes, commit)? {
            let setup = Setup::plan(Git::find(&self.dir)?.as_ref(), changes, commit)?;
            let missing: Vec<&Path> = self.dir.ancestors().take_while(|up| !up.exists()).collect();
            let message = commit.map_or("", |commit| &commit.message);
            self.transact(before, &writes, setup, message).inspect_err(|_| {
                // Each goes only if it is empty.
                missing.iter().for_each(|folder| drop(fs::remove_dir(folder)));
            })?;
        }
        let Head { commit, branch } = self.head()?;
        Ok(Applied { commit: commit.filter(|id| Some(id) != old_commit.as_ref()), branch })
    }

    /// Pushes a branch to `origin` through the user's `git`, and never by force.
    pub fn push(&self, branch: &str) -> Result<()> {
        Git::require(&self.dir)?.push(branch)
    }

    fn head(&self) -> Result<Head> {
        Git::find(&self.dir)?.map_or(Ok(Head::default()), |git| git.head())
    }

    /// Whether there is something to commit although no file has to be written.
    fn has_work(&self, changes: &Changes, commit: Option<&CommitRequest>) -> Result<bool> {
        let Some(commit) = commit else { return Ok(false) };
        let paths = changes.keys().chain(&commit.also).map(String::as_str);
        Ok(commit.create.is_some() || !self.uncommitted(paths)?.is_empty())
    }

    fn transact(&self, before: &Tree, changes: &Changes, git: Setup, message: &str) -> Result<()> {
        let lock = self.create_and_lock()?;
        if git.creates_repository {
            preflight::check_no_repository(&self.dir)?;
        }
        let new_folders = preflight::check(&self.dir, before, changes, &git.paths)?;
        let plan = JournalPlan::new(before, changes, new_folders, git);
        let journal = Journal { dir: self.dir.clone(), plan };
        let run = || {
            journal.prepare(changes)?;
            journal.place_files()?;
            journal.plan.git.commit(&self.dir, &journal.scratch("repository"), message, lock)?;
            journal.close()
        };
        run().or_else(|error| match settle(&journal, Trigger::Failure) {
            Ok(Recovery::Committed) => Ok(()),
            Ok(Recovery::NotBegun | Recovery::RolledBack { .. }) => Err(error),
            Err(second) => Err(error
                .details([format!("going back failed too: {second}")])
                .hint("fix the cause and run the command again: it first restores the old state")),
        })
    }

    fn create_and_lock(&self) -> Result<&File> {
        step("create", &self.dir, || fs::create_dir_all(&self.dir))?;
        if let Some(held) = self.lock.get() {
            return Ok(held);
        }
        let taken = lock(&self.dir)?;
        Ok(self.lock.get_or_init(|| taken))
    }

    fn refuse_hidden(&self, is_needed: impl Fn(&str) -> bool) -> Result<()> {
        let Some(path) = self.hidden.iter().find(|path| is_needed(path)) else { return Ok(()) };
        Err(Error::environment(format!("{path} is outside this sparse checkout"))
            .hint("add its folder with `git sparse-checkout add`, then run the command again"))
    }
}
