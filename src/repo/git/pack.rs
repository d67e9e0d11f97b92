//! Writes a commit's new objects as one pack, which is far quicker than a file for each.

use std::collections::BTreeSet;
use std::io::Write;

use git2::{Buf, Indexer, Oid, Repository, TreeWalkMode, TreeWalkResult};

use crate::error::{Error, Result};
use crate::repo::disk::flush;
use crate::tree::folders_of;

/// Packs the commit, the files at `paths` and the trees above them. The rest is on disk already.
pub fn write(repository: &Repository, commit: Oid, paths: &[String]) -> Result<()> {
    let tree = repository.find_commit(commit)?.tree()?;
    let mut pack = repository.packbuilder()?;
    pack.insert_object(commit, None)?;
    pack.insert_object(tree.id(), None)?;
    let files = paths.iter().map(String::as_str);
    let changed: BTreeSet<&str> = files.clone().flat_map(folders_of).chain(files).collect();
    let mut objects = Vec::new();
    tree.walk(TreeWalkMode::PreOrder, |folder, entry| {
        let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
        if !changed.contains(path.as_str()) {
            return TreeWalkResult::Skip;
        }
        objects.push((entry.id(), path));
        TreeWalkResult::Ok
    })?;
    for (id, path) in objects {
        pack.insert_object(id, Some(&path))?;
    }
    // Zero means one thread for each core.
    pack.set_threads(0);
    let mut bytes = Buf::new();
    pack.write_buf(&mut bytes)?;
    // In one piece, since the indexer maps its file anew for each piece.
    let folder = repository.commondir().join("objects/pack");
    let mut indexer = Indexer::new(None, &folder, 0, false)?;
    indexer.write_all(&bytes).map_err(|cause| Error::io("write to", &folder, &cause))?;
    let name = format!("pack-{}", indexer.commit()?);
    [folder.join(format!("{name}.pack")), folder.join(format!("{name}.idx")), folder.clone()]
        .iter()
        .try_for_each(|path| flush(path).map_err(|cause| Error::io("write", path, &cause)))
}
