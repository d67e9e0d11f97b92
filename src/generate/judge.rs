//! The guard, applied to the states that a review compares.

use crate::error::Result;
use crate::guard::{self, Assessment, RepoState, Repository};
use crate::inventory::Origin;
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{self, Changes};

/// Set up for one plan.
pub struct Judge<'j> {
    pub repository: Repository<'j>,
    pub old_origin: Origin,
    pub new_origin: Origin,
}

impl Judge<'_> {
    /// `old_commit` is where `before` comes from, unless that is HEAD or the work tree.
    pub fn step(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        old_commit: Option<&str>,
    ) -> Result<Assessment> {
        let before = RepoState { snapshot: before, origin: &self.old_origin };
        let after = RepoState { snapshot: after, origin: &self.new_origin };
        guard::assess(before, after, self.repository, old_commit)
    }

    /// Like [`Self::step`], from the platform as a commit has it, in whichever folder it lay then.
    pub fn since(&self, history: &History, commit: &str, after: &Snapshot) -> Result<Assessment> {
        let before = history.read(commit, history.folder(), guard::can_matter)?;
        let moved_from =
            if before.files.is_empty() { earlier_folder(history, commit)? } else { None };
        let Some(prefix) = moved_from else { return self.step(&before, after, Some(commit)) };
        let before = history.read(commit, &prefix, guard::can_matter)?;
        let old_origin = Origin { prefix, ..self.old_origin.clone() };
        let new_origin = self.new_origin.clone();
        Self { old_origin, new_origin, ..*self }.step(&before, after, Some(commit))
    }

    pub fn change(&self, before: &Snapshot, changes: &Changes) -> Result<Assessment> {
        if before.files.is_empty() || changes.is_empty() {
            return Ok(Assessment::default());
        }
        self.step(before, &before.changed(changes), None)
    }
}

/// The folder of a spec that `commit` has and HEAD does not.
fn earlier_folder(history: &History, commit: &str) -> Result<Option<String>> {
    let names = |commit| history.read(commit, "", |_| false).map(|snapshot| snapshot.files);
    let now = history.head().map(names).transpose()?.unwrap_or_default();
    let is_gone = |path: &String| tree::file_name(path) == SPEC && !now.contains_key(path);
    Ok(names(commit)?.into_keys().find(is_gone).map(|path| tree::parent(&path).to_owned()))
}
