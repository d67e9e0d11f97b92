//! Whether the objects that a commit adds fit in with what the repository has.
//!
//! `check` reports what it is sure of in any repository. planewright asks more of its own additions:
//! that something syncs them, and that the user has nothing for the same purpose.

mod existing;
mod unsynced;

use std::collections::HashSet;

use super::{Plan, Project};
use crate::error::Error;
use crate::inventory::{Files, Inventory, Object, Origin};
use crate::plan::guard::Hazard;
use crate::tree::{self, Tree};

const WAY_PAST: &str = "or pass --no-commit, correct the files and commit it all together";

#[derive(Default)]
pub struct Fit {
    /// What is in the way.
    pub obstacle: Option<Error>,
    pub warning: Option<String>,
}

/// A commit's files, and the objects that its parent lacks.
struct ProposedCommit<'a> {
    plan: &'a Plan,
    origin: &'a Origin,
    inventory: &'a Inventory<'a>,
    added: Vec<&'a Object<'a>>,
    added_ids: HashSet<usize>,
}

impl<'a> ProposedCommit<'a> {
    /// The objects that its parent has too.
    fn kept(&self) -> impl Iterator<Item = &'a Object<'a>> {
        self.inventory.objects.iter().filter(|object| !self.added_ids.contains(&object.id))
    }

    fn is_synced(&self, object: &Object) -> bool {
        self.inventory.managers(object).next().is_some()
    }
}

/// What tells a manifest from the others, whichever file it is in.
fn key<'a>(object: &Object<'a>) -> (&'a str, &'a str, Option<&'a str>, &'a str) {
    (object.group, object.kind, object.namespace, object.name)
}

/// Judges the plan as a commit on top of `parent`. What the guard has among its `hazards` is left to it.
pub fn judge(project: &Project, plan: &Plan, parent: &Tree, hazards: &[Hazard]) -> Fit {
    let changed = || plan.visible_changes().map(|(path, _)| path);
    if plan.recipe.adopted_render.is_some() || !changed().any(Files::reads) {
        return Fit::default();
    }
    let origin = &project.origins(&plan.spec).after;
    let replaced = Files::parse(&tree::pick(parent, changed()));
    let replaced = Inventory::of(&replaced, origin);
    let known: HashSet<_> = replaced.objects.iter().chain(&replaced.patches).map(key).collect();

    let files = Files::parse(&tree::changed(parent, &plan.changes));
    let inventory = &Inventory::of(&files, origin);
    let is_added = |object: &&Object| {
        plan.changes.contains_key(object.path()) && !known.contains(&key(object))
    };
    let added: Vec<_> = inventory.objects.iter().filter(is_added).collect();
    let added_ids = added.iter().map(|object| object.id).collect();
    let commit = ProposedCommit { plan, origin, inventory, added, added_ids };

    let fit = unsynced::judge(&commit);
    Fit { obstacle: existing::find(&commit, hazards).or(fit.obstacle), ..fit }
}
