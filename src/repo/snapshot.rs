//! A folder at one moment, on disk or in a commit.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::{self, Changes, Tree};

/// More links in a row than this are taken for a loop.
const MAX_LINKS: usize = 16;

#[derive(Clone, Default)]
pub struct Snapshot {
    /// A symlink to one of these files is among them, with that file's content.
    pub files: Tree,
    /// Each symlink, and its target as it is written.
    pub links: BTreeMap<String, String>,
    /// What is there but was not read: submodules, symlinks to anything but one of `files`, and
    /// files that a partial clone has not fetched.
    pub unread: BTreeSet<String>,
}

impl Snapshot {
    /// The path that a symlink ends at, unless it leaves the folder.
    pub fn target_of(&self, link: &str) -> Option<String> {
        let mut path = link.to_owned();
        for _ in 0..MAX_LINKS {
            let Some(written) = self.links.get(&path) else { return Some(path) };
            if written.starts_with('/') {
                return None;
            }
            path = tree::resolve(tree::parent(&path), written)?;
        }
        None
    }

    /// Gives each symlink its target's content, or else lists it as unread.
    pub(super) fn follow_links(&mut self) {
        for link in self.links.keys() {
            match self.target_of(link).and_then(|target| self.files.get(&target).cloned()) {
                Some(content) => _ = self.files.insert(link.clone(), content),
                None => _ = self.unread.insert(link.clone()),
            }
        }
    }

    /// With the files that a symlink to a folder shows, as Helm and kustomize find them.
    pub fn with_linked_folders(&self) -> Self {
        let mut whole = self.clone();
        for link in self.links.keys() {
            let Some(target) = self.target_of(link).filter(|it| !tree::is_within(link, it)) else {
                continue;
            };
            for (path, content) in tree::under(&self.files, &target) {
                whole.files.insert(format!("{link}{}", &path[target.len()..]), content.clone());
                whole.unread.remove(link);
            }
        }
        whole
    }

    /// The folder as it is after `changes`, which show through its symlinks too.
    pub fn changed(&self, changes: &Changes) -> Self {
        let through =
            |link: &String| Some((link.clone(), changes.get(&self.target_of(link)?)?.clone()));
        let changes = self.links.keys().filter_map(through).chain(changes.clone()).collect();
        let (links, unread) = (self.links.clone(), self.unread.clone());
        Self { files: tree::changed(&self.files, &changes), links, unread }
    }

    /// This folder put at `folder` of a larger one, in place of what that has there.
    pub fn placed_in(&self, outer: &Self, folder: &str) -> Self {
        let is_outside = |path: &String| !tree::is_within(path, folder);
        let placed = |path: &String| tree::join(folder, path);
        let mut whole = outer.clone();
        whole.files.retain(|path, _| is_outside(path));
        whole.links.retain(|path, _| is_outside(path));
        whole.unread.retain(is_outside);
        whole.files.extend(self.files.iter().map(|(path, it)| (placed(path), it.clone())));
        whole.links.extend(self.links.iter().map(|(path, it)| (placed(path), it.clone())));
        whole.unread.extend(self.unread.iter().map(placed));
        whole
    }

    /// Whether some of what lies at or below `path` was not read.
    pub fn has_unread(&self, path: &str) -> bool {
        tree::overlaps(&self.unread, path)
    }
}
