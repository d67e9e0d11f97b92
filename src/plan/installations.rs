//! Tells apart the Argo CDs that one repository serves.
//!
//! A repository with a root for each cluster has several Applications of one name, all of them sent
//! to `in-cluster`. Such roots are compared each with its own counterpart. All others count as one Argo CD.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::comparison::Comparison;
use super::reading::Side;
use super::state::DesiredState;
use crate::inventory::{App, Inventory};

/// Empty for the roots that share an Argo CD.
type Key<'a> = Option<(&'a str, &'a str)>;

pub fn pair<'a>(sides: [&'a Side; 2], inventories: [&'a Inventory<'a>; 2]) -> Vec<Comparison<'a>> {
    let mut roots = inventories.map(Inventory::roots);
    let [before, after] = inventories;
    // One that has lost its parent is no new root: the parent prunes it, or leaves it behind.
    let children = before.apps.iter().filter(|app| !app.parents.is_empty());
    let mut children: HashSet<&str> = children.map(|app| app.name.as_str()).collect();
    roots[0].iter().for_each(|&root| _ = children.remove(before.apps[root].name.as_str()));
    roots[1].retain(|&root| !children.contains(after.apps[root].name.as_str()));

    let rivals: HashSet<Key> =
        (0..2).flat_map(|side| rivals(inventories[side], &roots[side])).collect();
    let mut paired: BTreeMap<Key, [Vec<usize>; 2]> = BTreeMap::new();
    for (side, roots) in roots.into_iter().enumerate() {
        for root in roots {
            let key = key_of(&inventories[side].apps[root]);
            paired.entry(key.filter(|_| rivals.contains(&key))).or_default()[side].push(root);
        }
    }
    let state = |side: usize, roots| {
        DesiredState::below(roots, inventories[side], sides[side].snapshot, &sides[side].origin)
    };
    let compare =
        |[old, new]: [Vec<usize>; 2]| Comparison::new(state(0, old), state(1, new), &|_| true);
    paired.into_values().map(compare).collect()
}

fn key_of<'a>(root: &'a App) -> Key<'a> {
    // The Applications of one ApplicationSet come and go together.
    Some((root.object.path(), root.object.name))
}

/// The roots that lead to an Application whose name another root gives to another manifest.
fn rivals<'a>(inventory: &'a Inventory, roots: &[usize]) -> Vec<Key<'a>> {
    let mut manifests: HashMap<&str, HashSet<usize>> = HashMap::new();
    for app in &inventory.apps {
        manifests.entry(&app.name).or_default().insert(app.object.id);
    }
    let is_disputed = |app: usize| manifests[inventory.apps[app].name.as_str()].len() > 1;
    let rivals = roots.iter().filter(|&&root| inventory.reach([root]).into_iter().any(is_disputed));
    rivals.map(|&root| key_of(&inventory.apps[root])).collect()
}
