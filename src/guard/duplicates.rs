//! A second manifest for something that is running. Whichever is applied last replaces the other.

use std::fmt::Display;

use super::assessment::{Assessment, Cause, Risk};
use super::comparison::Comparison;
use super::removal::is_foundation;
use crate::inventory::Object;

impl Comparison<'_> {
    pub(super) fn find_duplicates(&self, found: &mut Assessment) {
        for old in self.before.apps().filter(|it| self.before.apps_named(&it.name).len() == 1) {
            let is_namesake =
                |it: &Object| it.namespace.zip(old.object.namespace).is_none_or(|(a, b)| a == b);
            let manifests = self.after.apps_named(&old.name).iter().map(|app| app.object);
            report(
                format_args!("Application {}", old.name),
                &old.object,
                manifests.filter(is_namesake),
                found,
            );
        }
        for old in self.before.iter().filter(|it| self.before.all(&it.identity).len() == 1) {
            // Two manifests of a Namespace overwrite nothing of worth.
            let is_foundation = is_foundation(&old.object) && !old.object.is("", "Namespace");
            if is_foundation || self.before.is_valuable(old) {
                report(
                    old,
                    &old.object,
                    self.after.all(&old.identity).iter().map(|it| it.object),
                    found,
                );
            }
        }
    }
}

/// `old` was an object's only manifest, and `manifests` are all that it has after the change.
fn report<'a>(
    name: impl Display,
    old: &Object,
    mut manifests: impl Iterator<Item = Object<'a>>,
    found: &mut Assessment,
) {
    let content = |object: &Object| object.root.node.to_json();
    let Some(first) = manifests.next() else { return };
    let Some(second) = manifests.find(|it| it.id != first.id && content(it) != content(&first))
    else {
        return;
    };
    let (kept, added) = if second.path() == old.path() { (second, first) } else { (first, second) };
    let reason = format!("would be overwritten by another of that name, from {}", added.path());
    found.add(name, kept.path(), Risk::Certain(Cause::Duplicate, reason));
}
