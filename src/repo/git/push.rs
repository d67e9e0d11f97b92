//! Pushing, always through the user's `git` for their SSH setup and credential helpers.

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
        if output.status.success() {
            return Ok(());
        }

        let mut printed = complaints(&output);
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
        Err(Error::environment(format!("the push of {branch} {what}; the commit is kept"))
            .details(printed)
            .hint(format!("{remedy}, then `git push --set-upstream origin {word}`")))
    }
}
