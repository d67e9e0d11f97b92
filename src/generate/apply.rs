//! The end of the road: the last reasons to stop, and then the write and the commit.

use std::collections::BTreeSet;

use super::{Plan, Project};
use crate::error::{Error, Result};
use crate::guard::Hazard;
use crate::repo::{Applied, CommitRequest, NewRepository, Workspace};
use crate::{spec, text, tree};

pub struct Commit {
    pub message: String,
    pub new_branch: Option<String>,
    /// Whether to make the Git repository if there is none.
    pub may_create: bool,
}

impl Plan {
    /// Stops a change that would break or delete something, unless deleting is allowed.
    pub fn check_safety(&self, allow_delete: bool) -> Result<()> {
        let lines = |hazards: &[Hazard]| -> Vec<String> {
            hazards.iter().map(|it| format!("{}: {} {}", it.file, it.object, it.reason)).collect()
        };
        if !self.blockers.is_empty() {
            return Err(Error::decision("Crossplane 2 has removed what this repository still uses; nothing was written")
                .details(lines(&self.blockers))
                .hint("convert each while you are on 1.20 (`crossplane beta convert` helps), then run this again"));
        }
        if !allow_delete && !self.assessment.hazards.is_empty() {
            let danger = match self.assessment.is_cloud_at_stake {
                true => "this change could delete or strand what is in the cloud",
                false => "Argo CD would stop deploying what you added",
            };
            let remedy = match self.assessment.is_cured_by_moving {
                true => {
                    "put it into the new folder, run this again with --no-commit and commit both together"
                }
                false => "remove the resources first and let Argo CD delete them",
            };
            return Err(Error::decision(format!("{danger}; nothing was written"))
                .details(lines(&self.assessment.hazards))
                .hint(format!("{remedy}, or go ahead with --allow-delete")));
        }
        Ok(())
    }

    /// Stops a first render that would land on somebody's files. Git's two lists are added to.
    pub fn check_collisions<'p>(&'p self, project: &Project) -> Result<()> {
        let is_taken = |path: &&String| {
            project.files.contains_key(*path)
                && !matches!(path.as_str(), ".gitignore" | ".gitattributes")
        };
        let taken =
            self.rendered.files.keys().filter(is_taken).filter(|path| !path.ends_with(".gitkeep"));
        // Where a file stands in the place of a folder, that file is the one to move.
        let obstacle = |path: &'p str| {
            tree::folders_of(path).find(|up| project.files.contains_key(*up)).unwrap_or(path)
        };
        let blocked = self.conflicts.iter().map(|conflict| obstacle(&conflict.file));
        let collisions: BTreeSet<&str> = taken.map(String::as_str).chain(blocked).collect();
        if collisions.is_empty() {
            return Ok(());
        }
        Err(Error::decision(format!(
            "{} would be overwritten; nothing was written",
            text::count(collisions.len(), "file")
        ))
        .details(collisions.into_iter().map(str::to_owned))
        .hint("move them away, choose another folder, or keep them with `planewright adopt`"))
    }

    /// Writes the changes and, if asked to, commits them: all or nothing.
    pub fn carry_out(
        &self,
        project: &Project,
        workspace: &Workspace,
        commit: Option<Commit>,
    ) -> Result<Applied> {
        let Some(commit) = commit else {
            return workspace.apply(&project.disk, &self.changes, None);
        };
        if project.git.has_commits {
            self.check_uncommitted(workspace)?;
        }
        let repo = &self.spec.repo;
        let request = CommitRequest {
            message: commit.message,
            also: vec![spec::FILE_NAME.to_owned()],
            new_branch: commit.new_branch,
            create: commit.may_create.then(|| NewRepository {
                branch: repo.branch.to_string(),
                origin: repo.url.to_string(),
            }),
        };
        workspace.apply(&project.disk, &self.changes, Some(&request))
    }

    /// Our commit must not carry work that its author has not committed.
    fn check_uncommitted(&self, workspace: &Workspace) -> Result<()> {
        let touched = self.visible_changes().map(|(path, _)| path);
        let overlap = workspace.uncommitted(
            touched.filter(|path| *path != spec::FILE_NAME && !self.restored.contains(*path)),
        )?;
        if overlap.is_empty() {
            return Ok(());
        }
        Err(Error::decision("this would commit your uncommitted work; nothing was written")
            .details(overlap)
            .hint("commit or stash these files first, or pass --no-commit"))
    }
}
