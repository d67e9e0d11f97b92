//! Undoing a regrouping, for `--restore`.

use std::collections::{BTreeMap, HashSet};

use super::Regrouping;
use crate::error::{Error, Result};
use crate::merge::objects::{self, ObjectFile, ObjectId};
use crate::text;
use crate::tree::{Bytes, Changes, Tree};

impl Regrouping {
    /// The changes to `user` that put the `rendered` files back, and take their objects out of hosts.
    /// The objects of other generated files stay where they are, even in one of these.
    pub fn restore(&mut self, rendered: &Tree, user: &Tree) -> Result<Changes> {
        let mut leaving: BTreeMap<String, HashSet<ObjectId>> = BTreeMap::new();
        let restored = rendered.keys().filter_map(|path| self.relocations.remove(path));
        for relocation in restored.flatten() {
            leaving.entry(relocation.to).or_default().insert(relocation.kept);
        }
        let mut staying: BTreeMap<String, HashSet<ObjectId>> = BTreeMap::new();
        let others = self.relocations.values_mut().flatten();
        for object in others.filter(|it| rendered.contains_key(&it.to)) {
            staying.entry(object.to.clone()).or_default().insert(object.kept.clone());
            // It is written as a document of its own, after the render.
            object.list = None;
        }

        let mut changes = Changes::new();
        for (host, ids) in leaving.iter().filter(|(host, _)| !rendered.contains_key(*host)) {
            let rest = read(host, user)?.without(ids).map_err(|cause| refusal(host, cause))?;
            let content = text::saved_like(&user[host], &rest);
            changes.insert(host.clone(), Some(content).filter(|it| !objects::is_blank(it)));
        }
        for (path, content) in rendered {
            let content = match staying.get(path) {
                Some(ids) => with_relocated(content, &read(path, user)?, ids),
                None => content.clone(),
            };
            changes.insert(path.clone(), Some(content));
        }
        Ok(changes)
    }
}

/// A rendered file, followed by some of the objects of the user's version.
fn with_relocated(rendered: &[u8], host: &ObjectFile, ids: &HashSet<ObjectId>) -> Bytes {
    let (rendered, all) = (String::from_utf8_lossy(rendered), host.objects());
    let relocated = all.iter().filter(|it| it.id.as_ref().is_some_and(|id| ids.contains(id)));
    objects::joined([&*rendered].into_iter().chain(relocated.map(|it| &*it.text)))
}

fn read(host: &str, user: &Tree) -> Result<ObjectFile> {
    let manifest = user.get(host).and_then(|content| ObjectFile::read(content));
    manifest.ok_or_else(|| refusal(host, "it does not parse"))
}

fn refusal(host: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot tell apart the objects that are gathered in {host}: {cause}"))
        .at_flag("--restore")
        .hint(format!("correct {host} first"))
}
