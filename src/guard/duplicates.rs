//! A second manifest for something that is running. Whichever is applied last replaces the other.

use super::assessment::{Assessment, Cause, Risk};
use super::comparison::Comparison;
use super::removal::is_foundation;
use crate::inventory::Object;

impl<'a> Comparison<'a> {
    pub(super) fn find_duplicates(&self, found: &mut Assessment) {
        for old in self.before.apps() {
            let is_namesake =
                |it: &&Object| it.namespace.zip(old.object.namespace).is_none_or(|(a, b)| a == b);
            let [had, has] = [&self.before, &self.after].map(|holdings| {
                let objects = holdings.apps_named(&old.name).iter().map(|app| &app.object);
                objects.filter(is_namesake).copied().collect::<Vec<_>>()
            });
            report(&format_args!("Application {}", old.name), &had, &has, found);
        }
        for old in self.before.iter() {
            let object = old.object;
            let is_shared_harmlessly = object.is("", "Namespace");
            if self.before.is_resource(&object)
                || old.is_volume()
                || is_foundation(&object) && !is_shared_harmlessly
            {
                let [had, has] = [&self.before, &self.after].map(|holdings| {
                    holdings.all(&old.identity).iter().map(|it| it.object).collect::<Vec<_>>()
                });
                report(old, &had, &has, found);
            }
        }
    }
}

/// `had` and `has` are the manifests of one object, before and after.
fn report(name: &dyn std::fmt::Display, had: &[Object], has: &[Object], found: &mut Assessment) {
    let ([old], [first, rest @ ..]) = (had, has) else { return };
    let content = |object: &Object| object.root.node.to_json();
    let Some(second) = rest.iter().find(|it| content(it) != content(first)) else { return };
    let (kept, added) = if second.path() == old.path() { (second, first) } else { (first, second) };
    let reason = format!("would be overwritten by another of that name, from {}", added.path());
    found.add(name, kept.path(), Risk::Certain(Cause::Duplicate, reason));
}
