//! Checks, before anything is written, that a change overwrites only what was read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, FileType};
use std::path::Path;

use super::disk::{entries_of, is_taken};
use crate::error::{Error, Result};
use crate::text;
use crate::tree::{self, Bytes, Changes, Tree, folders_of};

/// Returns the folders that the change has to create, parents first.
///
/// The files in `committed` have to be as they were read too, even those that are not written.
pub fn check(
    dir: &Path,
    before: &Tree,
    changes: &Changes,
    committed: &[String],
) -> Result<Vec<String>> {
    let mut disk = DiskView { dir, listings: BTreeMap::new(), new_folders: Vec::new() };
    let mut obstacles = BTreeSet::new();
    for path in changes.keys() {
        check_confined(path)?;
        obstacles.extend(disk.obstacle(path, before.get(path))?);
    }
    let is_edited = |path: &&String| {
        let read = before.get(*path).filter(|_| !changes.contains_key(*path));
        read.is_some_and(|read| fs::read(dir.join(path)).is_ok_and(|now| now != **read))
    };
    obstacles.extend(committed.iter().filter(is_edited).map(|path| changed_since(path)));
    if obstacles.is_empty() {
        return Ok(disk.new_folders);
    }
    let paths = text::count(obstacles.len(), "path");
    Err(Error::decision(format!("{paths} cannot be written safely, so nothing was changed"))
        .details(obstacles)
        .hint("move what is in the way, then run the command again"))
}

pub fn check_confined(path: &str) -> Result<()> {
    if tree::is_confined(path) {
        return Ok(());
    }
    Err(Error::input(format!("cannot write {path:?}: it is not a path inside the repository"))
        .hint("use a relative path without `..`, `.git`, `:` or `\\`"))
}

/// A `.git` that Git does not recognise may be a damaged repository, and is not ours to replace.
pub fn check_no_repository(dir: &Path) -> Result<()> {
    let path = dir.join(".git");
    if !is_taken(&path) {
        return Ok(());
    }
    Err(Error::environment(format!("{} is not a repository that Git can open", path.display()))
        .hint("repair it or move it away, or pass --no-commit"))
}

#[derive(Clone, Copy, PartialEq)]
enum NameKind {
    File,
    Folder,
    Symlink,
    Special,
}

impl From<FileType> for NameKind {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Symlink,
            _ => Self::Special,
        }
    }
}

/// A folder's entries by their lower-case name.
type FolderNames = BTreeMap<String, Vec<(String, NameKind)>>;

/// What a name turned out to be. A free name is taken from then on.
enum Claim {
    Free,
    Taken(NameKind),
    OtherCase(String),
}

/// The disk as far as it has been looked at, with the change's new names added.
struct DiskView<'a> {
    dir: &'a Path,
    listings: BTreeMap<String, FolderNames>,
    new_folders: Vec<String>,
}

impl DiskView<'_> {
    fn obstacle(&mut self, path: &str, expected: Option<&Bytes>) -> Result<Option<String>> {
        for folder in folders_of(path).rev() {
            match self.claim(folder, NameKind::Folder)? {
                Claim::Free => {
                    self.listings.insert(folder.to_owned(), FolderNames::new());
                    self.new_folders.push(folder.to_owned());
                }
                Claim::Taken(NameKind::Folder) if self.listing(folder)?.contains_key(".git") => {
                    return Ok(Some(format!("{folder} is a Git repository of its own")));
                }
                Claim::Taken(NameKind::Folder) => {}
                other => return Ok(Some(describe(folder, &other))),
            }
        }
        let is_as_read = match (self.claim(path, NameKind::File)?, expected) {
            (Claim::Free, expected) => expected.is_none(),
            (Claim::Taken(NameKind::File), Some(expected)) => {
                let file = self.dir.join(path);
                fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))? == **expected
            }
            (other, _) => return Ok(Some(describe(path, &other))),
        };
        Ok((!is_as_read).then(|| changed_since(path)))
    }

    fn claim(&mut self, path: &str, kind: NameKind) -> Result<Claim> {
        let (folder, name) = (tree::parent(path), tree::file_name(path));
        let namesakes = self.listing(folder)?.entry(name.to_lowercase()).or_default();
        if let Some((_, kind)) = namesakes.iter().find(|(other, _)| other == name) {
            return Ok(Claim::Taken(*kind));
        }
        if let Some((other, _)) = namesakes.first() {
            return Ok(Claim::OtherCase(tree::join(folder, other)));
        }
        namesakes.push((name.to_owned(), kind));
        Ok(Claim::Free)
    }

    fn listing(&mut self, folder: &str) -> Result<&mut FolderNames> {
        let is_new = !self.listings.contains_key(folder);
        let listing = self.listings.entry(folder.to_owned()).or_default();
        if is_new {
            for (name, kind) in entries_of(&self.dir.join(folder))? {
                listing.entry(name.to_lowercase()).or_default().push((name, kind.into()));
            }
        }
        Ok(listing)
    }
}

fn changed_since(path: &str) -> String {
    format!("{path} has changed since it was read")
}

fn describe(path: &str, claim: &Claim) -> String {
    match claim {
        Claim::OtherCase(other) => format!("{path} differs from {other} only in letter case"),
        Claim::Taken(NameKind::Symlink) => format!("{path} is a symbolic link"),
        Claim::Taken(NameKind::Folder) => format!("{path} is a folder"),
        Claim::Taken(NameKind::File) => format!("{path} is an existing file"),
        Claim::Taken(NameKind::Special) | Claim::Free => format!("{path} is not a regular file"),
    }
}
