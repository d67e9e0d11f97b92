//! Small file operations that the rest of `repo` is built from.

use std::fs::{self, File, FileType};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// Runs one step that changes the disk. `action` and `path` name it in an error.
pub fn step<T>(action: &str, path: &Path, run: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(all(debug_assertions, unix))]
    let run = || super::fault::step().and_then(|()| run());
    run().map_err(|cause| Error::io(action, path, &cause))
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

/// The names in a folder, but for those that are not Unicode: no manifest can refer to them.
pub fn entries_of(folder: &Path) -> Result<Vec<(String, FileType)>> {
    let list = || {
        let mut entries = Vec::new();
        for entry in if_present(fs::read_dir(folder))?.into_iter().flatten() {
            let entry = entry?;
            if let Ok(name) = entry.file_name().into_string() {
                entries.push((name, entry.file_type()?));
            }
        }
        Ok(entries)
    };
    list().map_err(|cause| Error::io("read", folder, &cause))
}

/// Writes a file whose content survives a power cut. Its name does once its folder is flushed.
pub fn write_flushed(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(content)?;
    sync(&file)
}

fn sync(file: &File) -> io::Result<()> {
    file.sync_all()?;
    #[cfg(all(debug_assertions, unix))]
    super::fault::note_flush(file);
    Ok(())
}

/// Puts a file's content, or a folder's list of names, on the disk.
#[cfg(unix)]
pub fn flush(path: &Path) -> io::Result<()> {
    match sync(&File::open(path)?) {
        // Some network file systems cannot flush a folder, and keep its names without that.
        Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => Ok(()),
        other => other,
    }
}

/// Windows flushes only what is open for writing, which a folder or a read-only file cannot be.
#[cfg(not(unix))]
pub fn flush(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path).map_or(Ok(()), |file| file.sync_all())
}

/// Gives a file a second name, which takes no space where the file system has hard links.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).and_then(|_| flush(to)))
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
