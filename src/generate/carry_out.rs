//! Writes, commits and pushes an approved plan.

use std::path::Path;

use super::Review;
use super::approve::depends_on_uncommitted;
use crate::error::Result;
use crate::repo::{Applied, CommitRequest, NewRepository, Workspace};
use crate::spec;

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
    pub(super) review: &'p Review<'p>,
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
        let touched = plan.visible_changes().map(|(path, _)| path);
        let overlap = checkout.0.uncommitted(
            touched.filter(|path| *path != spec::FILE_NAME && !plan.restored.contains(*path)),
        )?;
        if overlap.is_empty() { Ok(()) } else { Err(depends_on_uncommitted(overlap)) }
    }
}
