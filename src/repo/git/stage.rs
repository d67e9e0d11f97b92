//! Stages files with libgit2.

use std::path::Path;

use git2::{Index, IndexEntry, Repository};
use rayon::prelude::*;

use super::NewCommit;
use crate::error::Result;
use crate::repo::disk::is_taken;

/// The draft index, with the commit's paths as they are on disk. No ignore rule applies.
pub fn stage(repository: &Repository, commit: &NewCommit) -> Result<Index> {
    let mut index = Index::open(&commit.index.draft())?;
    repository.set_index(&mut index)?;
    let root = repository.workdir().unwrap_or(repository.path());
    let plain_files: Vec<_> =
        commit.paths.par_iter().map(|name| plain_file(name, &root.join(name))).collect();
    for (name, plain) in commit.paths.iter().zip(plain_files) {
        let (path, file) = (Path::new(name), root.join(name));
        if let Some((entry, content)) = plain
            && index.get_path(path, 0).is_none_or(|staged| staged.mode == entry.mode)
        {
            index.add_frombuffer(&entry, &content)?;
        } else if is_taken(&file) {
            index.add_path(path)?;
        } else {
            index.remove_path(path)?;
        }
    }
    Ok(index)
}

/// A file whose mode and line endings no setting would change. It can skip `add_path`, which
/// spends most of its time looking for attributes in every folder above.
#[cfg(unix)]
fn plain_file(name: &str, file: &Path) -> Option<(IndexEntry, Vec<u8>)> {
    use std::os::unix::fs::MetadataExt;

    use git2::{FileMode, IndexTime, Oid};

    let stat = file.symlink_metadata().ok().filter(|it| it.is_file() && it.mode() & 0o111 == 0)?;
    let content = std::fs::read(file).ok().filter(|content| !content.contains(&b'\r'))?;
    // The index keeps only the low 32 bits of each number.
    let entry = IndexEntry {
        ctime: IndexTime::new(stat.ctime() as i32, stat.ctime_nsec() as u32),
        mtime: IndexTime::new(stat.mtime() as i32, stat.mtime_nsec() as u32),
        dev: stat.dev() as u32,
        ino: stat.ino() as u32,
        mode: FileMode::Blob.into(),
        uid: stat.uid(),
        gid: stat.gid(),
        file_size: stat.size() as u32,
        id: Oid::ZERO_SHA1,
        flags: 0,
        flags_extended: 0,
        path: name.into(),
    };
    Some((entry, content))
}

#[cfg(not(unix))]
fn plain_file(_: &str, _: &Path) -> Option<(IndexEntry, Vec<u8>)> {
    None
}
