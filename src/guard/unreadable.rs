//! A manifest that does not parse may be a resource that is running, from before its last edit.

use super::Hazard;
use super::account;
use super::holdings::{Holding, Holdings};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP};
use crate::inventory::{File, Inventory};

/// The synced files that cannot be read, if the change takes away what they may need.
pub fn find(old: &Inventory, new: &Inventory, before: &Holdings, after: &Holdings) -> Vec<Hazard> {
    let is_lost = |held: &&Holding| match after.get(&held.identity) {
        None => resources_rest_on(held),
        Some(next) => {
            held.object.is_provider_config()
                && account::change((held, before), (next, after)).is_some()
        }
    };
    let hazard = |file: &File| {
        let loss = if synced_files(new).any(|kept| kept.path == file.path) {
            format!("may need {}", before.iter().find(is_lost)?.identity)
        } else {
            "would no longer be synced".to_owned()
        };
        Some(Hazard {
            object: "what it holds".to_owned(),
            file: file.path.clone(),
            reason: format!("{loss}, and cannot be read: {}", file.error.as_ref()?.message),
        })
    };
    synced_files(old).filter(|file| file.error.is_some()).filter_map(hazard).collect()
}

fn synced_files<'a>(inventory: &'a Inventory) -> impl Iterator<Item = &'a File> {
    let sources = inventory.apps.iter().flat_map(|app| &app.sources);
    let kustomized = inventory.builds.values().flat_map(|build| &build.inputs);
    sources.flat_map(|source| &source.manifest_files).chain(kustomized).copied()
}

fn resources_rest_on(Holding { object, .. }: &Holding) -> bool {
    [API_GROUP, PACKAGE_GROUP].contains(&object.group)
        || object.is_provider_config()
        || object.is("", "Namespace")
}
