//! Judging a change together with the commits that only HEAD has, or only the remote.

use super::Review;
use super::judge::Judge;
use crate::error::Result;
use crate::inventory::Files;
use crate::plan::ALLOW_DELETE_TRAILER;
use crate::plan::guard::{self, Cause, Hazard};
use crate::repo::Snapshot;

impl Review<'_> {
    /// Argo CD sees all the commits of a push as one change.
    pub(super) fn judge_push(&mut self, parent: &Snapshot, judge: &Judge) -> Result<()> {
        let Some(history) = judge.repository.history else { return Ok(()) };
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
        let mut found = judge.since(history, &start, &parent.changed(&self.plan.changes))?;
        found.hazards.retain(|it| {
            !matches!(it.cause, Cause::LeftBehind | Cause::BrokenLink)
                && !self.assessment.endangers(it)
        });
        for trailers in history.trailers_between(&start, "HEAD", ALLOW_DELETE_TRAILER) {
            let after = history.read(&trailers.commit, history.folder(), guard::can_matter)?;
            let done = judge.since(history, &trailers.parent, &after)?.hazards;
            found
                .hazards
                .retain(|it| !(trailers.values.contains(&it.object) && is_meant(it, &done)));
        }
        // The remedy for `Unpushed` is to push the earlier commits first, which cures no race.
        for hazard in found.hazards.iter_mut().filter(|it| it.cause != Cause::OldSource) {
            hazard.reason += ", counting the commits that the remote lacks";
            hazard.cause = Cause::Unpushed;
        }
        self.assessment.extend(found);
        Ok(())
    }

    /// Warns of a change that is only safe once an earlier one has been synced, where that has not
    /// even been pushed: a Provider that goes after its last resource, say.
    pub(super) fn warn_of_unpushed(&mut self, before: &Snapshot, judge: &Judge) -> Result<()> {
        let Some(history) = judge.repository.history else { return Ok(()) };
        let pushed = history.last_pushed(judge.repository.followed);
        let Some(start) = pushed.as_deref().or(history.head()) else { return Ok(()) };
        let is_up_to_date = self.intent.commit.is_some() && Some(start) == history.head();
        if is_up_to_date || self.only_adds_to(before) {
            return Ok(());
        }
        let mut hazards = judge.since(history, start, &before.changed(&self.plan.changes))?.hazards;
        hazards.retain(|it| !self.assessment.endangers(it));
        if hazards.is_empty() {
            return Ok(());
        }
        let without_this_change = judge.since(history, start, before)?;
        hazards.retain(|it| it.cause == Cause::OldSource || !without_this_change.endangers(it));
        self.assessment.warnings.extend(hazards.iter().map(|hazard| match hazard.cause {
            Cause::OldSource => format!("{hazard}. Make sure that nothing is left there"),
            _ => format!(
                "Argo CD has not seen your earlier changes. If it gets them together with this one, \
                 {hazard}. Push those first, and wait for their sync"
            ),
        }));
        Ok(())
    }

    /// Warns of what the change does to commits that have been fetched, but not pulled.
    pub(super) fn warn_of_unpulled(&mut self, before: &Snapshot, judge: &Judge) -> Result<()> {
        let Some(history) = judge.repository.history else { return Ok(()) };
        let followed = judge.repository.followed;
        let tip = history.last_fetched(followed);
        let is_wanted = tip != history.last_pushed(followed) && !self.only_adds_to(before);
        let Some(tip) = tip.filter(|_| is_wanted) else { return Ok(()) };
        let remote = history.read(&tip, history.folder(), Files::reads)?;
        let mut hazards = judge.change(&remote, &self.plan.changes)?.hazards;
        hazards.retain(|it| !self.assessment.endangers(it));
        let lead = format!("the remote's {followed} has commits that HEAD lacks. On top of those");
        self.assessment.warnings.extend(hazards.iter().map(|hazard| format!("{lead}, {hazard}")));
        Ok(())
    }

    fn only_adds_to(&self, before: &Snapshot) -> bool {
        !self.plan.changed_files().any(|it| Files::reads(it) && before.files.contains_key(it))
    }
}

/// Whether a trailer that names a hazard's object allows that hazard. It allows the harm that its own
/// commit has `done`. If that did none to the object, it was written for another commit, and allows any.
fn is_meant(hazard: &Hazard, done: &[Hazard]) -> bool {
    // What follows the first comma is what is affected, which later commits may change.
    let harm = |it: &Hazard| it.reason.split(',').next().map(str::to_owned);
    let mut to_object = done.iter().filter(|it| it.object == hazard.object).peekable();
    to_object.peek().is_none()
        || to_object.any(|it| it.file == hazard.file && harm(it) == harm(hazard))
}
