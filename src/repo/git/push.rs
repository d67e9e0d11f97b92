//! Pushing, always through the user's `git` for their SSH setup and credential helpers.

use std::process::Output;

use super::program::{complaints, output};
use super::{Git, branch_ref};
use crate::error::{Error, Result};
use crate::text::shell_word;

impl Git {
    pub fn push(&self, branch: &str) -> Result<()> {
        // With both sides named, no configured refspec can turn this into a forced push.
        let refspec = format!("{0}:{0}", branch_ref(branch));
        let args = ["push", "--porcelain", "--set-upstream", "origin", &refspec];
        let output = output(&mut self.program.git(&args))?;
        if output.status.success() { Ok(()) } else { Err(failure(branch, &output)) }
    }

    /// The name of the commit that a push of HEAD to `branch` would start from.
    ///
    /// A dry run takes the very way that the push will, and fetches nothing: a push that is not
    /// forced can only start from a commit that is here already.
    pub fn start_of_push(&self, branch: &str) -> Result<Option<String>> {
        let refspec = format!("HEAD:{}", branch_ref(branch));
        let args = ["push", "--porcelain", "--dry-run", "--no-verify", "origin", &refspec];
        let output = output(&mut self.program.git(&args))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let verdict = printed.lines().find_map(|line| line.split_once(&format!("\t{refspec}\t")));
        match verdict.ok_or_else(|| failure(branch, &output))? {
            ("=", _) => Ok(Some("HEAD".to_owned())),
            (" ", range) => Ok(range.split_once("..").map(|(start, _)| start.to_owned())),
            _new_or_rejected => Ok(None),
        }
    }
}

fn failure(branch: &str, output: &Output) -> Error {
    let mut printed = complaints(output);
    printed.retain(|line| line != "Done" && !line.starts_with("hint:"));
    let said = |verdict: &str| printed.iter().any(|line| line.contains(verdict));
    let word = shell_word(branch);
    let (what, remedy) = if said("\t[rejected]") {
        ("was rejected", format!("run `git pull --rebase origin {word}`"))
    } else if said("\t[remote rejected]") {
        ("was rejected", "see to the remote's rules (--new-branch suits a review)".to_owned())
    } else {
        ("failed", "check the remote's URL and your access to it".to_owned())
    };
    // Through planewright, so that the guard sees what the pull has brought.
    let push = match said("\t[rejected]") {
        true => "planewright regenerate --push".to_owned(),
        false => format!("git push --set-upstream origin {word}"),
    };
    Error::environment(format!("the push of {branch} {what}; the commit is kept"))
        .details(printed)
        .hint(format!("{remedy}, then `{push}`"))
}
