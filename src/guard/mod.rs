//! What a change would delete: the objects that Argo CD holds before it, against those after.

mod account;
mod holdings;
mod left_behind;
#[cfg(test)]
mod tests;
mod unreadable;

use std::collections::BTreeSet;

use serde::Serialize;

use crate::inventory::crossplane::{self, API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{Content, Files, Inventory, Origin, Reference, is_kustomization};
use crate::text;
use crate::tree::{self, Tree};
use account::Change;
use holdings::{Fate, Holding, Holdings};

#[derive(Clone, Debug, Default)]
pub struct Assessment {
    pub hazards: Vec<Hazard>,
    pub is_cloud_at_stake: bool,
    /// Whether every hazard is in a file that its Application leaves behind.
    pub is_cured_by_moving: bool,
    /// Sentences on what may be a hazard, where only the cloud can tell.
    pub doubts: Vec<String>,
    /// The other objects that Argo CD would no longer hold.
    pub leaving: Vec<Leaving>,
    /// Whether a Helm Application goes away, whose objects cannot be listed.
    pub has_unseen_charts: bool,
}

/// Something that could cost a cloud resource, or what a file of the user's deploys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Hazard {
    /// Such as `Bucket dev/logs`.
    pub object: String,
    pub file: String,
    /// Reads on from `object`: `would be pruned, …`.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Leaving {
    pub object: String,
    pub file: String,
}

/// Each holds words that read on from an object's name.
enum Risk {
    Hazard(String),
    Doubt(String),
}

pub fn assess(before: &Tree, after: &Tree, origin: &Origin) -> Assessment {
    if only_adds(before, after) {
        return Assessment::default();
    }
    let old_files = Files::parse(before);
    let new_files = old_files.reparse(after);
    let (old, new) =
        rayon::join(|| Inventory::of(&old_files, origin), || Inventory::of(&new_files, origin));
    let before = Holdings::before(&old);
    let after = Holdings::after(&new, &before);

    let (mut hazards, mut doubts, mut leaving) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    for holding in before.iter() {
        let (object, file) = (holding.identity.to_string(), holding.object.path().to_owned());
        let risk = match after.fate_of(holding) {
            Fate::Kept => repointed(holding, &before, &after),
            fate => danger(holding, fate, &before, &after).map(Risk::Hazard),
        };
        match risk {
            Some(Risk::Hazard(reason)) => _ = hazards.insert(Hazard { object, file, reason }),
            Some(Risk::Doubt(reason)) => doubts.push(format!("{object} {reason}")),
            None if after.get(&holding.identity).is_some() => {}
            None => _ = leaving.insert(Leaving { object, file }),
        }
    }
    hazards.extend(lost_releases(&before, &after));
    hazards.extend(moved_argocd(&before, &after));
    hazards.extend(unreadable::find(&old, &new, &before, &after));
    doubts.extend(broken_references(&old, &new));
    let is_cloud_at_stake = !hazards.is_empty();
    let mut left = left_behind::find(&before, &after, &new_files);
    let is_cured_by_moving = hazards.iter().all(|it| left.iter().any(|left| left.file == it.file));
    left.retain(|it| !hazards.iter().any(|worse| worse.file == it.file));
    hazards.extend(left);
    let mut gone = before.apps().filter(|app| after.app_named(&app.name).is_none());
    Assessment {
        has_unseen_charts: gone.any(|app| app.sources.iter().any(|s| s.content == Content::Helm)),
        hazards: hazards.into_iter().collect(),
        is_cloud_at_stake,
        is_cured_by_moving,
        doubts,
        leaving: leaving.into_iter().collect(),
    }
}

/// What in `tree` would stop working on going from Crossplane 1 to 2.
pub fn crossplane_2_blockers(tree: &Tree) -> Vec<Hazard> {
    let files = Files::parse(tree);
    let inventory = Inventory::of(&files, &Origin::default());
    let removals = inventory.objects.iter().flat_map(|object| {
        object.removed_in_crossplane_2().into_iter().map(move |removal| Hazard {
            object: format!("{} {}", object.kind, object.name),
            file: object.path().to_owned(),
            reason: format!("{}: {}", removal.what, removal.remedy),
        })
    });
    removals.collect()
}

/// Whether no manifest changes or goes, and no new file changes how an old folder is read.
fn only_adds(before: &Tree, after: &Tree) -> bool {
    let is_read = |path: &str| Files::reads(path) && !path.starts_with(".planewright/");
    let retypes_folder = |path: &String| {
        (is_kustomization(path) || tree::file_name(path) == "Chart.yaml")
            && !before.contains_key(path)
            && tree::under(before, tree::parent(path)).next().is_some()
    };
    before.iter().all(|(path, bytes)| after.get(path) == Some(bytes) || !is_read(path))
        && !after.keys().any(retypes_folder)
}

/// What a kustomization or a list of values files would look for in vain, and did not before.
fn broken_references(old: &Inventory, new: &Inventory) -> BTreeSet<String> {
    let known: BTreeSet<_> = old.broken.iter().map(|it| &it.path).collect();
    (new.broken.iter())
        .filter(|it| it.reference != Reference::SourcePath && !known.contains(&it.path))
        .map(|it| format!("{} refers to {}, which is not there", it.spot.file.path, it.path))
        .collect()
}

/// Why losing `holding` could cost a cloud resource.
fn danger(holding: &Holding, fate: Fate, before: &Holdings, after: &Holdings) -> Option<String> {
    let object = holding.object;
    let consequence = if before.is_resource(holding) {
        match fate {
            Fate::Stranded => "and what it made in the cloud with it".to_owned(),
            _ => "which deletes what it made in the cloud".to_owned(),
        }
    } else if object.is(API_GROUP, XRD) {
        "and deleting an XRD deletes every resource of its kind".to_owned()
    } else if object.is("", "Namespace") && fate != Fate::Stranded {
        format!("taking {} with it", some_of(before.resources_in(holding))?)
    } else if object.is_composition() {
        format!("while it composes {}", some_of(before.composed_only_by(holding, after))?)
    } else if object.group == PACKAGE_GROUP || object.is_provider_config() {
        format!("while in use by {}", some_of(before.users_of(holding, after))?)
    } else {
        return None;
    };
    Some(format!("{fate}, {consequence}"))
}

/// Why an object that stays would leave its cloud resources behind.
fn repointed(old: &Holding, before: &Holdings, after: &Holdings) -> Option<Risk> {
    const MAKE_SURE: &str = "the sign-in changes, and Git does not show where to. \
        See that it is the same one, or what is there is left behind and created anew";
    let new = after.get(&old.identity)?;
    if old.object.is_provider_config() {
        let change = account::change((old, before), (new, after))?;
        let users = some_of(before.users_of(old, after))?;
        Some(match change {
            Change::Stated(other) => {
                Risk::Hazard(format!("would point at {other}, while in use by {users}"))
            }
            Change::Possible(other) => {
                Risk::Doubt(format!("may point at {other}, while in use by {users}: {MAKE_SURE}"))
            }
        })
    } else if let Some((was, is)) = old.object.package().zip(new.object.package()) {
        let (was, is) = (was.name, is.name);
        let users = some_of((was != is).then(|| before.users_of(old, after))?)?;
        Some(Risk::Hazard(format!("would install {is} instead of {was}, while in use by {users}")))
    } else {
        let (was, is) = (before.config_of(old)?, after.config_of(new)?);
        let config = Some(is.identity).filter(|config| *config != was.identity)?;
        Some(match account::change((was, before), (is, after))? {
            Change::Stated(other) => {
                Risk::Hazard(format!("would move to {config}, which points at {other}"))
            }
            Change::Possible(other) => {
                Risk::Doubt(format!("moves to {config}, which may point at {other}: {MAKE_SURE}"))
            }
        })
    }
}

/// The Applications of Crossplane itself that go or move while it has resources to look after.
fn lost_releases(before: &Holdings, after: &Holdings) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for app in before.installers(crossplane::CHARTS) {
        let cluster = app.destination.cluster();
        let successor =
            after.installers(crossplane::CHARTS).find(|new| new.destination.cluster() == cluster);
        let change = match successor.map(|new| new.destination.namespace.as_deref()) {
            None => "would no longer install Crossplane".to_owned(),
            Some(namespace) if namespace == app.destination.namespace.as_deref() => continue,
            Some(namespace) => {
                format!("would move Crossplane to the namespace {}", namespace.unwrap_or("default"))
            }
        };
        let resources = before.resources().filter(|held| held.identity.cluster == cluster);
        hazards.extend(some_of(resources.collect()).map(|resources| Hazard {
            object: format!("Application {}", app.name),
            file: app.object.path().to_owned(),
            reason: format!("{change}, while it looks after {resources}"),
        }));
    }
    hazards
}

/// `A`, `A and B`, `A, B and 3 more`; nothing for none.
fn some_of(holdings: Vec<&Holding>) -> Option<String> {
    let mut names: Vec<String> = holdings.iter().take(2).map(|h| h.identity.to_string()).collect();
    if holdings.len() > names.len() {
        names.push(format!("{} more", holdings.len() - names.len()));
    }
    (!names.is_empty()).then(|| text::join_and(&names))
}

/// An Argo CD in another namespace is another Argo CD, which knows nothing of what this one holds.
fn moved_argocd(before: &Holdings, after: &Holdings) -> Option<Hazard> {
    let (app, namespace) = before.apps().filter(|app| app.parents.is_empty()).find_map(|app| {
        let namespace = after.app_named(&app.name)?.object.namespace?;
        (app.object.namespace? != namespace).then_some((app, namespace))
    })?;
    let resources = some_of(before.resources().collect())?;
    Some(Hazard {
        object: format!("Application {}", app.name),
        file: app.object.path().to_owned(),
        reason: format!(
            "would move to an Argo CD in the namespace {namespace}, while this one looks after {resources}"
        ),
    })
}
