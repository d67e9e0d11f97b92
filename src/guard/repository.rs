//! Git's history, read with the same paths as the two states that are being compared.

use super::source_files::{can_matter, is_manifest};
use crate::error::Result;
use crate::repo::{Blobs, History, Snapshot};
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

    /// The newest commit of the earlier state's history.
    pub(super) fn start(&self) -> Option<&str> {
        self.old_commit.or(self.history?.head())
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

    /// The files of a commit that are, or lie below, one of `paths`.
    pub(super) fn read_paths(&self, commit: &str, paths: &[&str]) -> Result<Tree> {
        let Some(history) = self.history else { return Ok(Tree::new()) };
        let files = history.read_paths(commit, &self.paths_from_top(paths))?.into_iter();
        Ok(files.map(|(path, content)| (tree::relative(self.top(), &path), content)).collect())
    }
}
