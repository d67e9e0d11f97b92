//! The two ends of a change: its branches, its commits and the work tree.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::History;
use crate::error::Result;
use crate::repo::Snapshot;
use crate::repo::git::EntryKind;
use crate::repo::ignored::IgnoredFolders;
use crate::tree;

impl History {
    /// The folder as a commit of everything would have it: without ignored files, and with what a
    /// sparse checkout keeps off the disk.
    pub fn to_be_committed(&self, mut on_disk: Snapshot) -> Result<Snapshot> {
        let tracked = BTreeSet::from_iter(self.git.tracked()?);
        let rules = IgnoredFolders::below(&self.git.root.join(self.folder()));
        let is_tracked = |path: &str| tracked.contains(&tree::join(self.folder(), path));
        on_disk.files.retain(|path, _| is_tracked(path) || !rules.ignores_file(path));
        let hidden = self.outside_sparse_checkout()?;
        let mut absent = self.entries_at_head()?;
        absent.retain(|it| it.kind == EntryKind::Submodule || hidden.contains(&it.path));
        let Snapshot { files, links, unread } = self.load(&absent, |_| None)?;
        on_disk.files.extend(files);
        on_disk.links.extend(links);
        on_disk.unread.extend(unread);
        Ok(on_disk)
    }

    /// The folder's submodules that are at another commit in `other` than in `one`.
    pub fn moved_submodules(&self, one: &str, other: &str) -> Result<Vec<String>> {
        let submodules = |commit| -> Result<BTreeSet<_>> {
            let entries = self.git.reader().entries(commit, self.folder())?.into_iter();
            Ok(entries
                .filter(|it| it.kind == EntryKind::Submodule)
                .map(|it| (it.path, it.id))
                .collect())
        };
        let (one, other) = (submodules(one)?, submodules(other)?);
        Ok(one.symmetric_difference(&other).map(|(path, _)| path.clone()).dedup().collect())
    }

    /// The commit that a branch, a tag or any other revision names.
    pub fn commit_named(&self, revision: &str) -> Option<String> {
        self.git.reader().commit_named(revision)
    }

    pub fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        self.git.reader().common_ancestor(one, other)
    }

    /// The branch that `revision` names, here or on a remote, without the remote's name.
    pub fn branch_named(&self, revision: &str) -> Option<String> {
        let name = revision.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/");
        // Such as `main~2`, which Git would resolve below `refs/heads/` too.
        if name.contains(['~', '^', '@', ':']) {
            return None;
        }
        let exists = |place| self.commit_named(&format!("refs/{place}/{name}")).is_some();
        match name.split_once('/') {
            _ if exists("heads") => Some(name.to_owned()),
            Some((_, branch)) if exists("remotes") => Some(branch.to_owned()),
            _ => None,
        }
    }

    /// Whether the clone lacks the older commits.
    pub fn is_shallow(&self) -> bool {
        self.git.is_shallow()
    }

    /// The remote's default branch, if the clone has recorded it.
    pub fn default_branch(&self) -> Option<String> {
        self.git.default_branch()
    }
}
