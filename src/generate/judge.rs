//! The guard, applied to the states that a review compares.

use super::project::Origins;
use crate::error::Result;
use crate::plan::guard::{self, Assessment, RepoState, Repository};
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{self, Changes};

pub struct Judge<'j> {
    pub repository: Repository<'j>,
    pub origins: Origins,
}

impl Judge<'_> {
    /// Judges the step from the platform as a commit has it, in whichever folder it lay then.
    pub fn since(&self, history: &History, commit: &str, after: &Snapshot) -> Result<Assessment> {
        let mut origin = self.origins.before.clone();
        let mut before = history.read(commit, history.folder(), guard::can_matter)?;
        if before.files.is_empty()
            && let Some(folder) = earlier_folder(history, commit)?
        {
            before = history.read(commit, &folder, guard::can_matter)?;
            origin.prefix = folder;
        }
        let before = RepoState { snapshot: &before, origin: &origin };
        let after = RepoState { snapshot: after, origin: &self.origins.after };
        guard::assess(before, after, self.repository.since(commit))
    }

    pub fn change(&self, before: &Snapshot, changes: &Changes) -> Result<Assessment> {
        if before.files.is_empty() || changes.is_empty() {
            return Ok(Assessment::default());
        }
        let after = RepoState { snapshot: &before.changed(changes), origin: &self.origins.after };
        let before = RepoState { snapshot: before, origin: &self.origins.before };
        guard::assess(before, after, self.repository)
    }
}

/// The folder of a spec that `commit` has and HEAD does not.
fn earlier_folder(history: &History, commit: &str) -> Result<Option<String>> {
    let names = |commit| history.read(commit, "", |_| false).map(|snapshot| snapshot.files);
    let now = history.head().map(names).transpose()?.unwrap_or_default();
    let is_gone = |path: &String| tree::file_name(path) == SPEC && !now.contains_key(path);
    Ok(names(commit)?.into_keys().find(is_gone).map(|path| tree::parent(&path).to_owned()))
}
