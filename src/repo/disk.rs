//! Small file operations that the rest of `repo` is built from.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::fault;
use crate::error::{Error, Result};

/// Runs one step that changes the disk. `action` and `path` name it in an error.
pub fn step<T>(action: &str, path: &Path, run: impl FnOnce() -> io::Result<T>) -> Result<T> {
    fault::step().and_then(|()| run()).map_err(|cause| Error::io(action, path, &cause))
}

/// Turns "not found" into `None`.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Whether anything has this name, a dangling symlink included.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Gives a file a second name, which takes no space where the file system has hard links.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// The absolute path of a folder without symlinks. The folder need not exist.
pub fn real_path(dir: &Path) -> Result<PathBuf> {
    let failed = |cause| Error::io("open", dir, &cause);
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(dir)).map_err(failed)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Prefix(_) => real.push(part),
            _ => {
                real.push(part);
                real = if_present(dunce::canonicalize(&real)).map_err(failed)?.unwrap_or(real);
            }
        }
    }
    if real.is_file() {
        return Err(Error::input(format!("{} is a file, not a folder", dir.display()))
            .hint("choose another folder"));
    }
    Ok(real)
}
