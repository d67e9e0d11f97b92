//! The reasons to stop, and the writing of a plan that has none. [`Review::approve`] is the only way
//! to an [`Approved`] plan.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Plan, Project, Review};
use crate::error::{Error, Result};
use crate::plan::guard::{Cause, Hazard};
use crate::repo::{Applied, CommitRequest, NewRepository, Workspace};
use crate::{spec, text, tree};

/// Nobody reads more hazards than this in a terminal.
const MAX_LISTED: usize = 100;

pub enum Refusal {
    /// The plan has conflicts that are neither decided nor to be marked.
    Conflicts,
    Other(Error),
}

impl<'p> Review<'p> {
    pub fn approve(&'p self) -> Result<Approved<'p>, Refusal> {
        let conflicts = &self.plan.conflicts;
        let can_mark =
            self.intent.allow_markers && conflicts.iter().all(|it| it.reason.is_decidable());
        if !conflicts.is_empty() && !can_mark {
            return Err(Refusal::Conflicts);
        }
        match self.leak.clone().or_else(|| self.other_refusal()) {
            Some(error) => Err(Refusal::Other(error)),
            None => Ok(Approved { review: self }),
        }
    }

    /// A dry run commits nothing, so what is uncommitted is only worth a warning there.
    pub fn warnings(&self) -> Vec<String> {
        let files = text::join_and(&Vec::from_iter(&self.uncommitted));
        let uncommitted = (self.intent.is_dry_run && !self.uncommitted.is_empty()).then(|| {
            format!(
                "a real run would stop, since its result depends on uncommitted work in {files}"
            )
        });
        self.assessment.warnings.iter().cloned().chain(uncommitted).collect()
    }

    fn other_refusal(&self) -> Option<Error> {
        let hazards = &self.assessment.hazards;
        if !self.uncommitted.is_empty() && !self.intent.is_dry_run {
            Some(depends_on_uncommitted(self.uncommitted.iter().cloned()))
        } else if !self.blockers.is_empty() {
            Some(stopped_by(&self.blockers))
        } else if self.obstacle.is_some() && self.uncommitted.is_empty() {
            self.obstacle.clone()
        } else if !hazards.is_empty() {
            // What is deleted on purpose may well leave errors behind.
            (!self.intent.allow_delete).then(|| stopped_by(hazards))
        } else if !self.new_errors.is_empty() && self.uncommitted.is_empty() {
            let errors = self.new_errors.iter();
            let error = Error::decision("`check` would find new errors in this commit; nothing was written")
                .details(errors.map(|it| format!("{}: {} [{}]\n  {}", it.location.file, it.message, it.rule, it.help)))
                .hint("correct the cause first; or pass --no-commit, correct the files and commit it all together");
            Some(error)
        } else {
            None
        }
    }
}

fn depends_on_uncommitted(files: impl IntoIterator<Item = String>) -> Error {
    Error::decision("this commit would depend on your uncommitted work; nothing was written")
        .details(files)
        .hint("pass --no-commit and commit it all together, or first commit or undo these changes")
}

fn stopped_by(hazards: &[Hazard]) -> Error {
    let gravest = hazards.iter().map(|hazard| hazard.cause).min().unwrap_or(Cause::Removal);
    let danger = match gravest {
        Cause::Unpushed => "this push could delete or strand what is in the cloud",
        Cause::Volume => "this change would delete stored data",
        Cause::Duplicate => "this change would overwrite something that is running",
        Cause::Stuck => "this change would be refused, and block later ones",
        Cause::LeftBehind => "Argo CD would stop deploying what you added",
        Cause::BrokenLink => "this change would break a symlink",
        Cause::Unsupported => "Crossplane 2 has removed what this repository still uses",
        Cause::Dropped => "a provider's new release drops what this repository still uses",
        _ => "this change could delete or strand what is in the cloud",
    };
    let remedy = match gravest {
        Cause::Removal => {
            "remove the resources first and wait until they are gone from the cluster"
        }
        Cause::Relocation => {
            "keep the setting as it is, or move the resources and their state first"
        }
        Cause::MovedFolder | Cause::LeftBehind => {
            "put it into the new folder and any kustomization there, run this again with --no-commit and commit both together"
        }
        Cause::OtherBranch => {
            "merge the branch that Argo CD follows now into the new one, and push that"
        }
        Cause::OldSource => {
            "make sure that nothing is left in the old folder, or switch off that Application's `prune` in an earlier push"
        }
        Cause::Recreation => "leave out `Force=true`, or the hook annotation",
        Cause::UnusedApi => {
            "Git has no resource of its kind, but the cluster may: keep the XRD if `kubectl get` shows one"
        }
        Cause::Unpruned => "wait until `kubectl get` no longer shows these objects",
        Cause::Unpushed => "push your earlier commits yourself and wait for their sync",
        Cause::Volume => {
            "back the data up, or annotate the volume with `argocd.argoproj.io/sync-options: Prune=false,Delete=false` in an earlier commit"
        }
        Cause::Duplicate => "choose another name, or remove the existing manifest first",
        Cause::Stuck => "keep the field as it is, or give the object a new name",
        Cause::BrokenLink => "replace the link with a copy of the file, or remove it",
        Cause::Unsupported => {
            "convert each while you are on 1.20 (`crossplane beta convert` helps), then run this again"
        }
        Cause::Dropped => {
            "rewrite these for the new release, run this again with --no-commit and commit both together; or leave that provider where it is, and name only the other pins to `upgrade`"
        }
    };
    let lines = hazards.iter().map(|it| format!("{}: {it}", it.file));
    let way_past =
        if gravest >= Cause::Unsupported { "" } else { ", or go ahead with --allow-delete" };
    Error::decision(format!("{danger}; nothing was written"))
        .details(text::capped(lines, MAX_LISTED, "; --output json lists them all"))
        .hint(format!("{remedy}{way_past}"))
}

impl Plan {
    /// Stops a first render that would overwrite files. `.gitignore` and `.gitattributes` are merged.
    pub fn check_collisions<'p>(&'p self, project: &Project) -> Result<()> {
        let is_shared = |path: &str| {
            matches!(path, ".gitignore" | ".gitattributes") || path.ends_with(".gitkeep")
        };
        let taken = self
            .rendered
            .files
            .keys()
            .filter(|it| project.files.contains_key(*it) && !is_shared(it));
        // Where a file stands in the place of a folder, that file is the one to move.
        let obstacle = |path: &'p str| {
            tree::folders_of(path).find(|up| project.files.contains_key(*up)).unwrap_or(path)
        };
        let blocked = self.conflicts.iter().map(|conflict| obstacle(&conflict.file));
        let collisions: BTreeSet<&str> = taken.map(String::as_str).chain(blocked).collect();
        if collisions.is_empty() {
            return Ok(());
        }
        let files = text::count(collisions.len(), "file");
        Err(Error::decision(format!("{files} would be overwritten; nothing was written"))
            .details(collisions.into_iter().map(str::to_owned))
            .hint("move them away, choose another folder, or keep them with `planewright adopt`"))
    }
}

/// A folder that is locked for writing. Only an [`Approved`] plan can change it.
pub struct Checkout(Workspace);

impl Checkout {
    /// Takes the lock, and settles a change that an earlier run left unfinished.
    pub fn open(dir: &Path) -> Result<Self> {
        Workspace::open(dir).map(Self)
    }

    /// What `open` did about an unfinished change, if there was one.
    pub fn recovered(&self) -> Option<String> {
        self.0.recovered()
    }
}

/// A plan that has passed its review, and may be written, committed and pushed as its intent says.
pub struct Approved<'p> {
    review: &'p Review<'p>,
}

impl Approved<'_> {
    /// Writes the changes and, if that was the intent, commits them: all or nothing.
    ///
    /// `message` is the user's own, where they gave one.
    pub fn write(
        &self,
        checkout: &Checkout,
        subject: &str,
        message: Option<&str>,
    ) -> Result<Applied> {
        let Review { plan, project, intent, head, .. } = self.review;
        let Some(commit) = &intent.commit else {
            return checkout.0.apply(&project.disk, &plan.changes, None);
        };
        let mut also = vec![spec::FILE_NAME.to_owned()];
        if project.git.has_commits {
            self.check_nothing_is_overwritten(checkout)?;
        } else {
            also.extend(project.files.keys().filter(|path| plan.is_own_template(path)).cloned());
        }
        let repo = &plan.spec.repo;
        let request = CommitRequest {
            message: self.review.message(subject, message),
            parent: head.clone(),
            also,
            new_branch: commit.new_branch.clone(),
            create: commit.may_create.then(|| NewRepository {
                branch: repo.branch.to_string(),
                origin: repo.url.to_string(),
            }),
        };
        checkout.0.apply(&project.disk, &plan.changes, Some(&request))
    }

    /// Pushes `branch`, if that was the intent, and tells whether it was.
    pub fn push(&self, checkout: &Checkout, branch: &str) -> Result<bool> {
        if !self.review.intent.commit.as_ref().is_some_and(|commit| commit.push) {
            return Ok(false);
        }
        // Without an answer from the remote, the guard has not seen all that this push changes.
        self.review.unreachable_remote.clone().map_or(Ok(()), Err)?;
        checkout.0.push(branch).map(|()| true)
    }

    /// Uncommitted work in a file that the plan rewrites would be lost, even if it changes no result.
    fn check_nothing_is_overwritten(&self, checkout: &Checkout) -> Result<()> {
        let plan = self.review.plan;
        let touched = plan.changed_files().filter(|path| !plan.restored.contains(*path));
        let overlap = checkout.0.uncommitted(touched)?;
        if overlap.is_empty() { Ok(()) } else { Err(depends_on_uncommitted(overlap)) }
    }
}
