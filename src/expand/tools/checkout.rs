//! The files of a repository or of a downloaded chart.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use walkdir::WalkDir;

use super::Unavailable;
use crate::tree::{self, Bytes, Tree};
use crate::url::Origin;
use crate::yaml::{self, Node};

/// For one download, as for the repository that is being read.
const MAX_BYTES: u64 = 256 << 20;

/// Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Checkout {
    pub files: Arc<Tree>,
    /// `Some` for the repository that is being read, of which `files` may be one folder.
    origin: Option<Origin>,
    unread: Arc<[String]>,
}

impl Checkout {
    pub(super) fn own(files: Tree, origin: &Origin, unread: Vec<String>) -> Self {
        Self { files: files.into(), origin: Some(origin.clone()), unread: unread.into() }
    }

    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let folder = dunce::canonicalize(folder)?;
        let (mut files, mut total) = (Tree::new(), 0);
        // A stranger's symlink may lead anywhere on this machine.
        let is_inside = |entry: &walkdir::DirEntry| {
            !entry.path_is_symlink()
                || dunce::canonicalize(entry.path()).is_ok_and(|it| it.starts_with(&folder))
        };
        let entries = WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_inside);
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            total += entry.metadata()?.len();
            if total > MAX_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            let parts = entry.path().iter().skip(folder.iter().count());
            let path = parts.map(|part| part.to_string_lossy()).join("/");
            files.insert(path, fs::read(entry.path())?.into());
        }
        Ok(Self::foreign(files))
    }

    pub(super) fn foreign(files: Tree) -> Self {
        Self { files: files.into(), origin: None, unread: Arc::default() }
    }

    pub fn is_own(&self) -> bool {
        self.origin.is_some()
    }

    /// Where `written` leads from a `folder` of `files`. A leading slash is the repository's top.
    pub fn locate(&self, folder: &str, written: &str) -> Result<String, Unavailable> {
        let whole = Origin::default();
        let origin = self.origin.as_ref().unwrap_or(&whole);
        let from = if written.starts_with('/') { "" } else { &origin.repository_path(folder) };
        let path = origin.local_path(&format!("{from}/{written}"));
        path.ok_or_else(|| Unavailable::OutsideFolder(written.to_owned()))
    }

    pub(super) fn has_folder(&self, folder: &str) -> bool {
        tree::under(&self.files, folder).next().is_some()
    }

    pub(super) fn file(&self, path: &str) -> Result<&Bytes, Unavailable> {
        self.check_is_read(path)?;
        self.files.get(path).ok_or_else(|| Unavailable::Missing(path.to_owned()))
    }

    /// The files at any depth under `folder`, by their path there.
    pub(super) fn folder(&self, folder: &str) -> Result<Tree, Unavailable> {
        self.check_is_read(folder)?;
        let relative = |path: &str| path[folder.len()..].trim_start_matches('/').to_owned();
        Ok(tree::under(&self.files, folder)
            .map(|(path, it)| (relative(path), it.clone()))
            .collect())
    }

    /// The first document of a YAML file.
    pub(super) fn document(&self, path: &str) -> Result<Node, Unavailable> {
        let mut documents = yaml::documents_in(self.file(path)?).into_iter();
        documents.find(|it| !it.is_null()).ok_or_else(|| Unavailable::Invalid(path.to_owned()))
    }

    fn check_is_read(&self, path: &str) -> Result<(), Unavailable> {
        let overlaps = |unread: &&String| {
            !unread.is_empty() && (tree::is_within(path, unread) || tree::is_within(unread, path))
        };
        self.unread.iter().find(overlaps).map_or(Ok(()), |it| Err(Unavailable::Unread(it.clone())))
    }
}
