//! Files that are written once, and then the user's.

use std::collections::BTreeMap;

use super::OwnedSides;
use crate::tree;

/// Makes the render repeat each seed as it was first written, so that the merge leaves it alone.
///
/// A new scope is the exception: the old kinds would be left without a ProviderConfig. The seeds
/// then change, and the guard says what that deletes.
pub(super) fn freeze(
    seeds: &BTreeMap<String, String>,
    has_new_scope: bool,
    sides: &mut OwnedSides,
) {
    for (path, unless) in seeds {
        match sides.base.get(path) {
            Some(_) if has_new_scope => {}
            Some(first) => drop(sides.theirs.insert(path.clone(), first.clone())),
            None => {
                let is_preempted = sides.ours.contains_key(unless)
                    || tree::under(&sides.ours, unless).next().is_some();
                if sides.unknown_base.remove(path) || is_preempted {
                    sides.base.insert(path.clone(), sides.theirs[path].clone());
                }
            }
        }
    }
}
