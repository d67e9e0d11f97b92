//! Settles a change that failed or was interrupted: back to the old state, unless it is committed.

use std::collections::BTreeSet;
use std::fs;

use super::disk::{if_present, step};
use super::git::Git;
use super::journal::{Journal, PlannedFile, has_plan};
use crate::error::Result;
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    /// A step of this process failed. Whatever has changed our files since was a hook.
    Failure,
    /// An earlier process died. Whatever has changed our files since was the user.
    Interruption,
}

pub enum Recovery {
    NotBegun,
    Committed,
    RolledBack { edited_since: Vec<String> },
}

impl Recovery {
    pub fn describe(&self) -> Option<String> {
        let rolled_back = "rolled back the changes of an interrupted run";
        match self {
            Self::NotBegun => None,
            Self::Committed => Some("finished the commit of an interrupted run".to_owned()),
            Self::RolledBack { edited_since } if edited_since.is_empty() => {
                Some(rolled_back.to_owned())
            }
            Self::RolledBack { edited_since } => {
                let files = text::join_and(edited_since);
                Some(format!("{rolled_back}, but for files edited since: {files}"))
            }
        }
    }
}

pub fn settle(journal: &Journal, cause: Trigger) -> Result<Recovery> {
    let has_begun = has_plan(&journal.dir);
    let outcome = if has_begun { go_back(journal, cause)? } else { Recovery::NotBegun };
    journal.close()?;
    Ok(outcome)
}

fn go_back(journal: &Journal, cause: Trigger) -> Result<Recovery> {
    let (setup, git) = (&journal.plan.git, Git::find(&journal.dir)?);
    if let Some(git) = &git
        && git.head()?.commit != setup.head.commit
    {
        return keep_what_is_committed(journal, git);
    }
    let outcome = roll_back(journal, cause, journal.placed().collect())?;
    // After an interruption a new repository stays, since the user may have begun to use it.
    if cause == Trigger::Failure && setup.creates_repository {
        drop(git);
        let made = journal.dir.join(".git");
        step("remove", &made, || if_present(fs::rename(&made, journal.scratch("unwanted"))))?;
    } else if let Some(git) = git {
        setup.undo(&git)?;
    }
    Ok(outcome)
}

/// HEAD has moved, by our commit or by one of the user's. Only what neither took in goes back.
fn keep_what_is_committed(journal: &Journal, git: &Git) -> Result<Recovery> {
    git.reset_index(&journal.plan.git.paths)?;
    let mut files: Vec<_> =
        journal.placed().filter(|(_, file)| journal.is_untouched(file)).collect();
    let uncommitted = git.uncommitted(files.iter().map(|(_, file)| file.path.as_str()))?;
    let uncommitted = BTreeSet::from_iter(uncommitted);
    files.retain(|(_, file)| uncommitted.contains(&file.path));
    if files.is_empty() {
        return Ok(Recovery::Committed);
    }
    roll_back(journal, Trigger::Interruption, files)
}

fn roll_back(
    journal: &Journal,
    cause: Trigger,
    files: Vec<(usize, &PlannedFile)>,
) -> Result<Recovery> {
    let mut edited_since = Vec::new();
    for (number, file) in files {
        if cause == Trigger::Failure || journal.is_untouched(file) {
            journal.restore(number, file)?;
        } else if journal.dir.join(&file.path).exists() {
            edited_since.push(file.path.clone());
        }
    }
    journal.remove_new_folders();
    journal.flush_folders()?;
    edited_since.sort();
    Ok(Recovery::RolledBack { edited_since })
}
