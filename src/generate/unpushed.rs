//! Judging a change together with the commits that only HEAD has, or only the remote.

use super::Review;
use super::judge::Judge;
use crate::error::Result;
use crate::guard::{self, Cause, Hazard};
use crate::inventory::Files;
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;

/// In a commit's message, names an object whose loss was allowed.
pub(super) const ALLOW_DELETE_TRAILER: &str = "Allow-Delete";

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
        let allowances = allowances_since(&start, history, judge)?;
        found.hazards.retain(|it| {
            !matches!(it.cause, Cause::LeftBehind | Cause::BrokenLink)
                && !self.assessment.endangers(it)
                && !allowances.iter().any(|allowance| allowance.covers(it))
        });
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
        let is_older =
            |it: &Hazard| it.cause != Cause::OldSource && without_this_change.endangers(it);
        hazards.retain(|it| !is_older(it));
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
        self.assessment.warnings.extend(hazards.iter().map(|hazard| {
            format!(
                "the remote's {followed} has commits that HEAD lacks. On top of those, {hazard}"
            )
        }));
        Ok(())
    }

    fn only_adds_to(&self, before: &Snapshot) -> bool {
        let is_manifest =
            |path: &str| path != SPEC && Files::reads(path) && before.files.contains_key(path);
        !self.plan.visible_changes().any(|(path, _)| is_manifest(path))
    }
}

/// What one `Allow-Delete` trailer allows.
enum Allowance {
    /// The harm that its commit does to the object that it names.
    Harm(Hazard),
    /// Any harm to objects of this name, where its commit does none: it was written for another commit.
    Name(String),
}

impl Allowance {
    fn covers(&self, hazard: &Hazard) -> bool {
        // What follows the first comma is what is affected, which later commits may change.
        let harm = |it: &Hazard| it.reason.split(',').next().map(str::to_owned);
        match self {
            Self::Harm(allowed) => {
                (&allowed.object, &allowed.file) == (&hazard.object, &hazard.file)
                    && harm(allowed) == harm(hazard)
            }
            Self::Name(name) => *name == hazard.object,
        }
    }
}

fn allowances_since(start: &str, history: &History, judge: &Judge) -> Result<Vec<Allowance>> {
    let mut allowances = Vec::new();
    for trailers in history.trailers_since(start, ALLOW_DELETE_TRAILER) {
        let after = history.read(&trailers.commit, history.folder(), guard::can_matter)?;
        let mut hazards = judge.since(history, &trailers.parent, &after)?.hazards;
        hazards.retain(|it| trailers.values.contains(&it.object));
        let others =
            trailers.values.into_iter().filter(|name| hazards.iter().all(|it| it.object != *name));
        allowances.extend(others.map(Allowance::Name));
        allowances.extend(hazards.into_iter().map(Allowance::Harm));
    }
    Ok(allowances)
}
