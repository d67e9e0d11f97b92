//! A folder on disk → a tree in memory.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::disk::{entries_of, if_present, real_path};
use super::ignored::IgnoredFolders;
use super::total::{ReadTotal, TOO_LARGE};
use super::{Snapshot, base, journal};
use crate::error::{Error, Result};
use crate::tree::{self, Bytes, Tree};
use crate::yaml::MAX_FILE_BYTES;

const PICTURES: [&str; 6] = [".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"];

/// Every file below `dir`, but for Git's own, nested repositories and ignored folders.
///
/// A symlink counts only if it leads to a file inside `dir`. A missing `dir` is an empty tree.
pub fn read_folder(dir: &Path) -> Result<Snapshot> {
    read(&real_path(dir)?, |_| true, &[])
}

/// The same for a reader of manifests: without `.planewright/`, which is half of a platform's
/// files, and with pictures left empty, which can be most of a repository's bytes.
pub fn read_manifests(dir: &Path) -> Result<Snapshot> {
    read(&real_path(dir)?, |folder| tree::file_name(folder) != base::FOLDER, &PICTURES)
}

fn read_files(files: Vec<(String, PathBuf)>) -> Result<Tree> {
    let total = ReadTotal::default();
    let read = |(path, source): (String, PathBuf)| match if_present(read_file(&source)) {
        Ok(content) => content.map(|content| total.add(&content).map(|()| (path, content))),
        Err(cause) => Some(Err(Error::io("read", &source, &cause))),
    };
    files.into_par_iter().filter_map(read).collect()
}

/// Enters only the folders that are wanted. A file with one of the endings in `left_empty` gets no content.
fn read(root: &Path, is_wanted: fn(&str) -> bool, left_empty: &[&str]) -> Result<Snapshot> {
    let ignored = IgnoredFolders::below(root);
    // A folder that contains generated files is read even if an ignore rule happens to match it.
    let is_generated =
        |folder: &str| base::is_own(folder) || root.join(base::STORE).join(folder).is_dir();

    let mut snapshot = Snapshot::default();
    // Each file's path in the tree, and where its content is.
    let mut files = Vec::new();
    let mut folders = vec![String::new()];
    while !folders.is_empty() {
        let listings: Result<Vec<_>> =
            folders.par_drain(..).map(|folder| list_folder(root, &folder)).collect();
        for (path, kind) in listings?.into_iter().flatten() {
            let source = root.join(&path);
            if tree::file_name(&path) == ".git" {
                snapshot.unread.insert(tree::parent(&path).to_owned());
            } else if kind.is_file() {
                files.push((path, source));
            } else if kind.is_symlink() {
                let written = fs::read_link(&source).unwrap_or_default();
                snapshot.links.insert(path.clone(), written.to_string_lossy().into_owned());
                match target_inside(root, &source) {
                    Some(target) => files.push((path, target)),
                    None => _ = snapshot.unread.insert(path),
                }
            } else if kind.is_dir()
                && is_wanted(&path)
                && (!ignored.contains(&path) || is_generated(&path))
            {
                folders.push(path);
            }
        }
    }
    let stays_empty = |path: &str| left_empty.iter().any(|end| path.ends_with(end));
    let (empty, others): (Vec<_>, _) = files.into_iter().partition(|(path, _)| stays_empty(path));
    snapshot.files = read_files(others)?;
    snapshot.files.extend(empty.into_iter().map(|(path, _)| (path, Bytes::default())));
    Ok(snapshot)
}

/// A folder's entries by their path. Of a nested repository, only its `.git`.
fn list_folder(root: &Path, folder: &str) -> Result<Vec<(String, FileType)>> {
    let mut entries = entries_of(&root.join(folder))?;
    let is_nested = !folder.is_empty() && entries.iter().any(|(name, _)| name == ".git");
    entries.retain(|(name, _)| (name == ".git") == is_nested && name != journal::FOLDER);
    Ok(entries.into_iter().map(|(name, kind)| (tree::join(folder, &name), kind)).collect())
}

fn target_inside(root: &Path, link: &Path) -> Option<PathBuf> {
    let target = dunce::canonicalize(link).ok()?;
    let is_gits = target.strip_prefix(root).ok()?.iter().any(|part| part == ".git");
    (!is_gits && target.is_file()).then_some(target)
}

fn read_file(path: &Path) -> io::Result<Bytes> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES as u64 {
        return Ok(TOO_LARGE.clone());
    }
    let mut content = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut content)?;
    Ok(content.into())
}
