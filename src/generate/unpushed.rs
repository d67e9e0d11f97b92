//! Judging a change together with the earlier ones that the remote does not have yet.

use super::review::{Judge, Review};
use crate::error::Result;
use crate::guard::{Cause, Hazard};
use crate::inventory::Files;
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;

/// In a commit's message, names an object whose loss was allowed.
pub(super) const ALLOW_DELETE_TRAILER: &str = "Allow-Delete";

impl Review<'_> {
    /// Argo CD sees all the commits of a push as one change.
    pub(super) fn judge_push(
        &mut self,
        history: &History,
        parent: &Snapshot,
        judge: &Judge,
    ) -> Result<()> {
        let is_wanted = self.intent.commit.as_ref().is_some_and(|commit| {
            // With nothing to commit, no new branch is made.
            commit.push && (commit.new_branch.is_none() || !self.plan.changes.is_empty())
        });
        let Some(branch) = judge.repository.branch.filter(|_| is_wanted) else { return Ok(()) };
        let asked = history.ask_remote(branch).unwrap_or_else(|error| {
            self.unreachable_remote = Some(error);
            None
        });
        let start = (asked.or_else(|| history.last_pushed(branch)))
            .or_else(|| history.last_pushed(judge.repository.followed));
        let Some(start) = start.filter(|start| Some(&**start) != history.head()) else {
            return Ok(());
        };
        let remote = history.read(&start, history.folder(), Files::reads)?;
        let mut found = judge.step(&remote, &parent.changed(&self.plan.changes), Some(&start))?;
        let allowed = history.trailers_since(&start, ALLOW_DELETE_TRAILER);
        found.hazards.retain(|it| {
            !matches!(it.cause, Cause::LeftBehind | Cause::BrokenLink)
                && !self.assessment.endangers(&it.object)
                && !allowed.contains(&it.object)
        });
        // Pushing those commits alone would be no way out of a race.
        for hazard in found.hazards.iter_mut().filter(|it| it.cause != Cause::OldSource) {
            hazard.reason += ", counting the commits that the remote lacks";
            hazard.cause = Cause::Unpushed;
        }
        self.assessment.extend(found);
        Ok(())
    }

    /// Warns of a change that is only safe once an earlier one has been synced, where that has not
    /// even been pushed: a Provider that goes after its last resource, say.
    pub(super) fn warn_of_earlier_removals(
        &mut self,
        history: &History,
        before: &Snapshot,
        judge: &Judge,
    ) -> Result<()> {
        let pushed = history.last_pushed(judge.repository.followed);
        let Some(start) = pushed.as_deref().or(history.head()) else { return Ok(()) };
        let is_up_to_date = self.intent.commit.is_some() && Some(start) == history.head();
        let only_adds = self.plan.visible_changes().all(|(path, _)| {
            path == SPEC || !Files::reads(path) || !before.files.contains_key(path)
        });
        if is_up_to_date || only_adds {
            return Ok(());
        }
        let synced = history.read(start, history.folder(), Files::reads)?;
        let mut hazards =
            judge.step(&synced, &before.changed(&self.plan.changes), Some(start))?.hazards;
        hazards.retain(|it| !self.assessment.endangers(&it.object));
        if hazards.is_empty() {
            return Ok(());
        }
        let without_this_change = judge.step(&synced, before, Some(start))?;
        let is_older =
            |it: &Hazard| it.cause != Cause::OldSource && without_this_change.endangers(&it.object);
        hazards.retain(|it| !is_older(it));
        self.assessment.warnings.extend(hazards.iter().map(|Hazard { object, reason, cause, .. }| {
            match cause {
                Cause::OldSource => format!("{object} {reason}. See that nothing is left there"),
                _ => format!(
                    "Argo CD has not seen your earlier changes. If it gets them together with this one, \
                     {object} {reason}. Push those first, and wait for their sync"
                ),
            }
        }));
        Ok(())
    }
}
