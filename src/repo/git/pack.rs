//! Writes a commit's new objects as one pack, which is far quicker than a file for each.

use std::collections::BTreeSet;
use std::path::Path;

use git2::{Oid, Repository};

use crate::error::Result;
use crate::repo::disk::folders_of;

/// Packs the commit, the files at `paths` and the trees above them. The rest is on disk already.
pub fn write(repository: &Repository, commit: Oid, paths: &[String]) -> Result<()> {
    let tree = repository.find_commit(commit)?.tree()?;
    let mut pack = repository.packbuilder()?;
    pack.insert_object(commit, None)?;
    pack.insert_object(tree.id(), None)?;
    let folders: BTreeSet<&str> = paths.iter().flat_map(|path| folders_of(path)).collect();
    for path in folders.into_iter().chain(paths.iter().map(String::as_str)) {
        if let Ok(entry) = tree.get_path(Path::new(path)) {
            pack.insert_object(entry.id(), Some(path))?;
        }
    }
    Ok(pack.write(&repository.commondir().join("objects/pack"), 0)?)
}
