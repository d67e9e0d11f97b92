//! Git's history, read with the same paths as the two states that are being compared.

use std::collections::HashSet;

use super::reach::can_matter;
use crate::error::Result;
use crate::repo::{History, Snapshot};
use crate::tree::{self, Tree};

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
}

impl<'r> Repository<'r> {
    pub fn new(history: Option<&'r History>, branch: Option<&'r str>, followed: &'r str) -> Self {
        Self { history, branch, followed, home: "" }
    }

    /// The folder of the repository at which the compared trees start.
    fn top(&self) -> &str {
        self.history.filter(|_| self.home.is_empty()).map_or("", History::folder)
    }

    fn paths_from_top(&self, paths: &[&str]) -> Vec<String> {
        paths.iter().map(|path| tree::join(self.top(), path)).collect()
    }

    /// The manifests at a `targetRevision`: on the remote, and here if that is another commit.
    pub(super) fn at_revision(&self, revision: &str) -> Result<Vec<Snapshot>> {
        let Some(history) = self.history else { return Ok(Vec::new()) };
        let commits = history.commits_at(revision);
        commits.iter().map(|commit| history.read(commit, self.top(), can_matter)).collect()
    }

    pub(super) fn commits_changing(&self, paths: &[&str], limit: usize) -> Vec<String> {
        let paths = self.paths_from_top(paths);
        self.history.map(|history| history.commits_changing(&paths, limit)).unwrap_or_default()
    }

    /// The files below `folders` that one of the last `limit` deletions there took away.
    pub(super) fn deleted_files(&self, folders: &[&str], limit: usize) -> HashSet<String> {
        let Some(history) = self.history.filter(|_| !folders.is_empty()) else {
            return HashSet::new();
        };
        let files = history.deleted_files(&self.paths_from_top(folders), limit);
        files.iter().map(|path| tree::relative(self.top(), path)).collect()
    }

    /// The files of a commit that are, or lie below, one of `paths`.
    pub(super) fn read_paths(&self, commit: &str, paths: &[&str]) -> Result<Tree> {
        let Some(history) = self.history else { return Ok(Tree::new()) };
        let files = history.read_paths(commit, &self.paths_from_top(paths))?.into_iter();
        Ok(files.map(|(path, content)| (tree::relative(self.top(), &path), content)).collect())
    }
}
