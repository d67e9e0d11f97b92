//! Which fields a repository's patches may set, for the objects that no kustomize has built.

use std::collections::HashSet;

use crate::inventory::{File, Inventory, Object, is_kustomization};
use crate::url::is_remote_base;

/// The words of every file that may hold a patch.
#[derive(Default)]
pub struct PatchWords<'a> {
    words: HashSet<&'a str>,
    /// Whether a kustomization brings in patches from another repository.
    has_unseen: bool,
}

impl<'a> PatchWords<'a> {
    pub fn of(inventory: &Inventory<'a>) -> Self {
        if !inventory.objects.iter().any(|object| inventory.is_patched(object)) {
            return Self::default();
        }
        let patches: HashSet<&str> = inventory.patches.iter().map(Object::path).collect();
        let may_hold_patch = |file: &&File| {
            is_kustomization(&file.path)
                || patches.contains(&*file.path)
                || file.root().is_some_and(|root| root.items().any(|it| it.get("op").is_some()))
                || ["patch:", "fieldPath"].iter().any(|word| file.text.contains(word))
        };
        let files = inventory.files.iter().filter(may_hold_patch);
        let roots =
            inventory.files.iter().filter(|it| is_kustomization(&it.path)).filter_map(File::root);
        Self {
            words: files.flat_map(|file| words(&file.text)).collect(),
            has_unseen: roots.flat_map(|root| root.texts_at("components")).any(is_remote_base),
        }
    }

    /// A patch has to name the field that it sets.
    pub fn may_set(&self, field: &str) -> bool {
        self.has_unseen || words(field).all(|word| self.words.contains(word))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}
