//! Git's history, read with the same paths as the two states that are being compared.

use super::source_files::{can_matter, is_manifest};
use crate::error::Result;
use crate::repo::{Blobs, History, Snapshot};

#[derive(Clone, Copy)]
pub struct Repository<'r> {
    /// `None` outside Git.
    pub history: Option<&'r History>,
    /// The branch that gets the change.
    pub branch: Option<&'r str>,
    /// The branch that the spec has Argo CD follow, which stands in for `HEAD`.
    pub followed: &'r str,
    /// The platform's folder in the compared trees. Empty unless they are the whole repository.
    pub(super) home: &'r str,
    /// Whether the compared trees have the manifests that lie beside `home`.
    pub(super) looks_outside: bool,
    /// Where the earlier state comes from, unless that is HEAD or the work tree.
    pub(super) old_commit: Option<&'r str>,
}

impl<'r> Repository<'r> {
    pub fn new(history: Option<&'r History>, branch: Option<&'r str>, followed: &'r str) -> Self {
        Self { history, branch, followed, home: "", looks_outside: false, old_commit: None }
    }

    /// The same, for an earlier state that was read from `commit`.
    pub fn since(self, commit: &'r str) -> Self {
        Self { old_commit: Some(commit), ..self }
    }

    /// The manifests at a `targetRevision`: on the remote, and here if that is another commit.
    pub(super) fn at_revision(&self, revision: &str) -> Result<Vec<Snapshot>> {
        let Some(history) = self.history else { return Ok(Vec::new()) };
        let top = if self.home.is_empty() { history.folder() } else { "" };
        history.commits_at(revision).iter().map(|it| history.read(it, top, can_matter)).collect()
    }

    /// The folder of the repository whose history bears on the compared trees.
    pub(super) fn searched_folder(&self) -> &str {
        self.history.filter(|_| !self.looks_outside).map_or("", History::folder)
    }

    /// That folder at a commit, with every file but the manifests left empty.
    pub(super) fn manifests_at(&self, commit: &str, blobs: &mut Blobs) -> Result<Snapshot> {
        let Some(history) = self.history else { return Ok(Snapshot::default()) };
        let snapshot = history.read_next(commit, self.searched_folder(), is_manifest, blobs)?;
        Ok(match self.home.is_empty() || self.looks_outside {
            true => snapshot,
            false => snapshot.placed_in(&Snapshot::default(), self.home),
        })
    }
}
