//! Git's part of a change: the repository, its branch and remote, and the commit.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::disk::{flush, step};
use super::git::{Git, Head, IndexLock, NewCommit};
use super::preflight::check_confined;
use crate::error::{Error, Result};
use crate::tree::Changes;

#[derive(Clone, Debug, Default)]
pub struct CommitRequest {
    pub message: String,
    /// The commit that the change was judged on top of.
    pub parent: Option<String>,
    /// Further paths to commit as they are on disk.
    pub also: Vec<String>,
    /// Commit on this new branch, and stay on it.
    pub new_branch: Option<String>,
    pub create: Option<NewRepository>,
}

/// What a first commit sets up, where the repository does not have it yet.
#[derive(Clone, Debug)]
pub struct NewRepository {
    pub branch: String,
    pub origin: String,
}

#[derive(Clone, Debug, Default)]
pub struct Applied {
    /// The new commit's full id, if one was made.
    pub commit: Option<String>,
    /// The branch that is checked out now.
    pub branch: Option<String>,
}

/// What a change does in Git, and what it takes to undo that.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// HEAD before the change.
    pub head: Head,
    /// The paths to commit.
    pub paths: Vec<String>,
    pub creates_repository: bool,
    new_branch: Option<String>,
    new_origin: Option<String>,
}

impl Setup {
    /// Decides what to do, and refuses what Git would refuse.
    pub fn plan(
        git: Option<&Git>,
        changes: &Changes,
        request: Option<&CommitRequest>,
    ) -> Result<Self> {
        let head = git.map(Git::head).transpose()?.unwrap_or_default();
        let Some(request) = request else { return Ok(Self { head, ..Self::default() }) };
        check_request(git, request)?;
        if head.commit != request.parent {
            let message = "HEAD has moved since the files were read; nothing was written";
            return Err(Error::environment(message).hint("run the command again"));
        }
        let create = request.create.as_ref();
        if git.is_none() && create.is_none() {
            return Ok(Self::default());
        }
        let first_branch = create.filter(|_| head.commit.is_none()).map(|new| &new.branch);
        let new_branch = request.new_branch.as_ref().or(first_branch);
        let has_origin = git.map(Git::origin).transpose()?.flatten().is_some();
        let paths: BTreeSet<&String> = changes.keys().chain(&request.also).collect();
        let setup = Self {
            paths: paths.into_iter().cloned().collect(),
            creates_repository: git.is_none(),
            new_branch: new_branch.filter(|name| head.branch.as_ref() != Some(name)).cloned(),
            new_origin: create.filter(|_| !has_origin).map(|new| new.origin.clone()),
            head,
        };
        let wanted = request.new_branch.as_ref().or(setup.new_branch.as_ref());
        wanted.map_or(Ok(()), |name| check_new_branch(git, name))?;
        Ok(setup)
    }

    /// Commits the paths, which are in place. A new repository is first made in the folder `aside`.
    /// `lock` is the workspace's.
    pub fn commit(&self, dir: &Path, aside: &Path, message: &str, lock: &File) -> Result<()> {
        if self.paths.is_empty() {
            return Ok(());
        }
        if self.creates_repository {
            // Made aside and renamed, so that there never is half a `.git`.
            let target = dir.join(".git");
            Git::init(aside)?;
            step("create", &target, || {
                WalkDir::new(aside).into_iter().try_for_each(|entry| flush(entry?.path()))?;
                fs::rename(aside.join(".git"), &target)?;
                flush(dir)
            })?;
        }
        let git = Git::require(dir)?;
        let paths = git.paths_of(&self.paths);
        let backend = git.backend(&paths);
        let index = IndexLock::take(&git)?;
        if let Some(url) = &self.new_origin {
            git.step(|| backend.set_origin(Some(url)))?;
        }
        if let Some(name) = &self.new_branch {
            if let Some(commit) = &self.head.commit {
                git.step(|| backend.set_branch(name, Some(commit)))?;
            }
            git.step(|| backend.set_head(&Head { branch: Some(name.clone()), commit: None }))?;
        }
        git.step(|| backend.commit(&NewCommit { paths: &paths, message, index: &index, lock }))?;
        if git.head()?.commit == self.head.commit {
            return self.undo_branch(&git);
        }
        index.install()
    }

    /// Takes back whatever was done to `origin` and the branch. No commit has been made.
    pub fn undo(&self, git: &Git) -> Result<()> {
        let added_origin = self.new_origin.is_some() && git.origin()? == self.new_origin;
        if !added_origin && !self.has_changed_branch(git)? {
            return Ok(());
        }
        let _index = IndexLock::take(git)?;
        if added_origin {
            git.step(|| git.backend(&[]).set_origin(None))?;
        }
        self.undo_branch(git)
    }

    fn has_changed_branch(&self, git: &Git) -> Result<bool> {
        let Some(name) = &self.new_branch else { return Ok(false) };
        Ok(git.head()?.branch.as_ref() == Some(name) || git.branch_tip(name)?.is_some())
    }

    fn undo_branch(&self, git: &Git) -> Result<()> {
        let Some(name) = &self.new_branch else { return Ok(()) };
        let backend = git.backend(&[]);
        if git.head()?.branch.as_ref() == Some(name) {
            git.step(|| backend.set_head(&self.head))?;
        }
        if self.head.commit.is_some() && git.branch_tip(name)? == self.head.commit {
            git.step(|| backend.set_branch(name, None))?;
        }
        Ok(())
    }
}

fn check_request(git: Option<&Git>, request: &CommitRequest) -> Result<()> {
    request.also.iter().try_for_each(|path| check_confined(path))?;
    if request.message.trim().is_empty() {
        return Err(Error::input("the commit message is empty").at_flag("--message"));
    }
    if let Some(operation) = git.and_then(Git::operation_in_progress) {
        let message = format!("cannot commit in the middle of a {operation}");
        let abort = format!("`git {operation} --abort`");
        let hint = format!("finish it, or run {abort}; --no-commit only writes the files");
        return Err(Error::environment(message).hint(hint));
    }
    if git.is_none() && request.create.is_none() && request.new_branch.is_some() {
        return Err(Error::input("there is no Git repository to make a branch in")
            .at_flag("--new-branch")
            .hint("run `git init` and commit the files, or leave the flag out"));
    }
    Ok(())
}

fn check_new_branch(git: Option<&Git>, name: &str) -> Result<()> {
    let problem = if !git2::Branch::name_is_valid(name).unwrap_or(false) {
        format!("{name:?} is not a name that Git allows for a branch")
    } else if git.map(|git| git.branch_tip(name)).transpose()?.flatten().is_some() {
        format!("the branch {name} already exists")
    } else {
        return Ok(());
    };
    Err(Error::input(problem).at_flag("--new-branch").hint("choose another name"))
}
