//! What a change would delete: the objects that Argo CD manages before it, against those after.
//!
//! The guard's silence means safe. Harm that is certain is a hazard, which stops the change. Where
//! Git does not show enough to tell, there is a warning that says what cannot be seen.
//! What no other rule reports is left to `inputs` and `settings`, which warn of every
//! difference that `facts.yaml` does not list as harmless.
//!
//! It is stricter than the forecast, since it also stops what could be lost by a later sync. `rules` runs these:
//!
//! | Module | Judges |
//! | --- | --- |
//! | `removal` | an object that goes |
//! | `rewrite` | an object that stays, and comes to mean something else |
//! | `races` | an object that stays, and may be deleted on the way |
//! | `settings` | any other change to an object, and what depends on it |
//! | `inputs` | any other source, or file that it reads, for Helm, kustomize or a plugin |
//! | `applications` | an Application that moves, or syncs in another way |
//! | `duplicates` | a second manifest for an object that is running |
//! | `left_behind` | the files that an Application leaves when it gets another folder |
//! | `revisions` | an Application that reads another branch or repository |
//! | `unpruned` | an object that has left Git, and was not pruned |
//! | `dropped` | a kind, a version or a field that a provider's next release lacks |
//! | `foreseen` | all else for which `plan` would ask for consent |
//! | `unseen`, `unreadable` | charts, submodules and whatever else hides objects |

mod applications;
mod assessment;
mod dropped;
mod duplicates;
mod foreseen;
mod inputs;
mod left_behind;
mod races;
mod removal;
mod revisions;
mod rewrite;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod unpruned;
mod unreadable;
mod unseen;

pub use super::comparison::RepoState;
pub use super::repository::Repository;
pub use super::source_files::can_matter;
pub use super::stakes::deletes_in_cloud;
pub use assessment::{Assessment, Cause, Hazard, Leaving, Leftover};
pub use dropped::provider_losses;
pub(super) use inputs::KnownChanges;

use super::comparison::{Comparison, compare};
use crate::error::{Kind, Result};
use crate::inventory::{Files, Inventory, Obstacle, Origin};
use crate::tree::{self, Tree};

/// Judges the step from one state of the platform's folder to another.
pub fn assess(before: RepoState, after: RepoState, repository: Repository) -> Result<Assessment> {
    let history = repository.history.filter(|_| repository.old_commit.is_none());
    let (running, warnings) = unreadable::as_last_synced(before.snapshot, after.snapshot, history)?;
    let before = RepoState { snapshot: running.as_ref().unwrap_or(before.snapshot), ..before };
    let mut found = assess_folders(before, after, repository)?;
    found.warn(warnings);
    Ok(found)
}

/// Judges the platform's folder, and the rest of the repository where that bears on it.
fn assess_folders(
    before: RepoState,
    after: RepoState,
    repository: Repository,
) -> Result<Assessment> {
    let (found, looks_outside) = compare(before, after, "", &|_| true, |comparison| {
        (comparison.assess_in(&repository), comparison.looks_outside())
    });
    // Only the top of the repository shows what Applications read beside the platform's folder, and
    // the symlinks that lead into it.
    let Some(history) = repository.history else { return found };
    let (home, Some(head)) = (history.folder(), history.head()) else { return found };
    let removes_files =
        || before.snapshot.files.keys().any(|it| !after.snapshot.files.contains_key(it));
    if home.is_empty() || home != before.origin.prefix || !looks_outside && !removes_files() {
        return found;
    }
    let is_wanted = if looks_outside { Files::reads } else { |_: &str| false };
    let outside = match history.read(head, "", is_wanted) {
        // Too much to read. What was found says that these folders are not seen.
        Err(error) if error.kind == Kind::Input => return found,
        other => other?,
    };
    let old_outside = match repository.old_commit {
        Some(commit) => &history.read(commit, "", is_wanted)?,
        None => &outside,
    };
    let origin = &Origin { prefix: String::new(), ..after.origin.clone() };
    let before = RepoState { snapshot: &before.snapshot.placed_in(old_outside, home), origin };
    let after = RepoState { snapshot: &after.snapshot.placed_in(&outside, home), origin };
    let repository = Repository { home, looks_outside, ..repository };
    let mut found = compare(before, after, home, &|_| true, |it| it.assess_in(&repository))?;
    let files = found.hazards.iter_mut().map(|it| &mut it.file);
    for file in files.chain(found.leaving.iter_mut().map(|it| &mut it.file)) {
        *file = tree::relative(home, file);
    }
    Ok(found)
}

impl Comparison<'_> {
    /// What the two states show, and what Git's history adds to that.
    fn assess_in(&self, repository: &Repository) -> Result<Assessment> {
        let mut found = self.assess();
        self.warn_of_other_repository(&mut found);
        self.judge_revisions(repository, &mut found)?;
        self.judge_unpruned(repository, &mut found)?;
        self.judge_forecast(&mut found);
        found.tidy();
        Ok(found)
    }

    /// Whether a path or a Git generator may lead out of the folder.
    fn looks_outside(&self) -> bool {
        let mut unfollowed =
            [&self.before, &self.after].into_iter().flat_map(|it| &it.inventory.unfollowed);
        unfollowed.any(|it| it.obstacle == Obstacle::OutsideFolder || it.node.at("git").is_some())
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
            cause: Cause::Unsupported,
        })
    });
    removals.collect()
}
