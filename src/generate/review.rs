//! Judging a plan by what will really reach Argo CD.
//!
//! A plan is made from the work tree, but a commit is HEAD plus the plan's files, and a push carries
//! every commit that the remote lacks. Each of the three is judged, as far as the change goes.

use std::collections::BTreeSet;

use super::judge::Judge;
use super::parent::Parent;
use super::{Plan, Project, fit, leak, new_errors};
use crate::check::Finding;
use crate::error::{Error, Result};
use crate::guard::{self, Assessment, Hazard, Repository};
use crate::merge::Decision;
use crate::pins::{CROSSPLANE, Pin};
use crate::repo::{History, Snapshot};

/// How far a change is to go, and what the user has allowed.
#[derive(Clone, Default)]
pub struct Intent {
    /// `None` only writes the files.
    pub commit: Option<CommitIntent>,
    pub allow_delete: bool,
    /// Whether conflicts may be written between markers, in which case nothing is committed.
    pub allow_markers: bool,
    pub is_dry_run: bool,
}

#[derive(Clone, Default)]
pub struct CommitIntent {
    pub new_branch: Option<String>,
    /// Whether to make the Git repository if there is none.
    pub may_create: bool,
    pub push: bool,
}

pub struct Review<'p> {
    pub plan: &'p Plan,
    pub project: &'p Project,
    pub assessment: Assessment,
    /// What would stop working, where the change takes Crossplane from version 1 to 2.
    pub blockers: Vec<Hazard>,
    pub(super) intent: Intent,
    /// The commit that the change was judged on top of.
    pub(super) head: Option<String>,
    /// The files on whose uncommitted state the result depends.
    pub(super) uncommitted: BTreeSet<String>,
    /// The errors that `check` would find in the commit, and does not in its parent.
    pub(super) new_errors: Vec<Finding>,
    /// Says what is in the way of an object that the commit adds.
    pub(super) obstacle: Option<Error>,
    /// Says which credential the change would bring into Git.
    pub(super) leak: Option<Error>,
    /// Why the remote could not be asked what it has.
    pub(super) unreachable_remote: Option<Error>,
}

impl Plan {
    pub fn review<'p>(&'p self, project: &'p Project, mut intent: Intent) -> Result<Review<'p>> {
        let history = History::of(&project.dir)?;
        let can_commit = |commit: &CommitIntent| {
            // Without a repository, the commit itself says what is wrong with a new branch or a push.
            self.conflicts.is_empty()
                && (history.is_some()
                    || commit.may_create
                    || commit.new_branch.is_some()
                    || commit.push)
        };
        intent.commit = intent.commit.filter(can_commit);
        let new_branch = intent.commit.as_ref().and_then(|commit| commit.new_branch.clone());
        let branch = new_branch.as_deref().or(project.git.branch.as_deref());
        let repository = Repository::new(history.as_ref(), branch, &self.spec.repo.branch);
        let judge = Judge { repository, origins: project.origins(&self.spec) };

        let mut work_tree = project.snapshot();
        if let Some(history) = history.as_ref().filter(|_| !self.changes.is_empty()) {
            work_tree.unread.extend(history.submodules()?);
        }
        let mut review = Review {
            plan: self,
            project,
            assessment: self.assess_work_tree(project, &work_tree, &judge)?,
            blockers: self.blockers(&work_tree),
            head: history.as_ref().and_then(History::head).map(str::to_owned),
            intent,
            uncommitted: BTreeSet::new(),
            new_errors: Vec::new(),
            obstacle: None,
            leak: leak::find(self, project, history.as_ref())?,
            unreachable_remote: None,
        };
        if review.intent.commit.is_none() {
            if self.conflicts.is_empty() {
                review.warn_of_unpushed(&work_tree, &judge)?;
            }
            return Ok(review);
        }
        if history.is_none() && project.is_generated() {
            return Ok(review);
        }

        let parent = Parent::of(project, self, history.as_ref())?;
        review.judge_commit(&parent, &judge)?;
        let before = parent.snapshot();
        review.judge_push(&before, &judge)?;
        review.warn_of_unpushed(&before, &judge)?;
        review.warn_of_unpulled(&before, &judge)?;
        Ok(review)
    }

    /// A file with conflict markers cannot be read, so each side is judged in its place.
    fn assess_work_tree(
        &self,
        project: &Project,
        before: &Snapshot,
        judge: &Judge,
    ) -> Result<Assessment> {
        if !self.decisions.has_markers() {
            return judge.change(before, &self.changes);
        }
        let with = |side| judge.change(before, &self.replay(project, side)?.changes);
        let (mut mine, new) = (with(Decision::Mine)?, with(Decision::New)?);
        let only_new = new.hazards.iter().filter(|it| !mine.endangers(it));
        let warnings = Vec::from_iter(only_new.map(|it| format!("if you take the new side, {it}")));
        mine.warn(warnings.into_iter().chain(new.warnings));
        Ok(mine)
    }

    fn blockers(&self, before: &Snapshot) -> Vec<Hazard> {
        let reaches_2 = |pin: &Pin| pin.was_below(2) && pin.version.major() >= 2;
        match self.pins.get(CROSSPLANE).is_some_and(reaches_2) {
            true => guard::crossplane_2_blockers(&before.changed(&self.changes).files),
            false => Vec::new(),
        }
    }
}

impl Review<'_> {
    /// Judges the commit itself. A problem that only the commit has, and the work tree has not, is
    /// blamed on uncommitted files.
    fn judge_commit(&mut self, parent: &Parent, judge: &Judge) -> Result<()> {
        let (plan, project) = (self.plan, self.project);
        if plan.changes.is_empty() {
            return Ok(());
        }
        self.uncommitted = parent.files_that_change_the_result(plan);
        self.new_errors = new_errors::find(project, plan, &parent.files);
        let fit = fit::judge(project, plan, &parent.files, &self.assessment.hazards);
        self.obstacle = fit.obstacle;
        self.assessment.warn(fit.warning);
        if parent.is_work_tree() {
            return Ok(());
        }
        let before = parent.snapshot();
        let of_commit = judge.change(&before, &plan.changes)?;
        let blockers = plan.blockers(&before);
        let hazards = of_commit.hazards.iter().filter(|it| !self.assessment.endangers(it));
        let unexpected = hazards.chain(blockers.iter().filter(|it| !self.blockers.contains(it)));
        let mut files: Vec<&str> = unexpected.map(|it| it.file.as_str()).collect();
        let work_tree_passes = || new_errors::find(project, plan, &project.disk).is_empty();
        if !self.new_errors.is_empty() && work_tree_passes() {
            files.extend(self.new_errors.iter().map(|it| it.location.file.as_str()));
        }
        let fit_in_work_tree =
            || fit::judge(project, plan, &project.disk, &self.assessment.hazards);
        if !files.is_empty() || self.obstacle.is_some() && fit_in_work_tree().obstacle.is_none() {
            self.uncommitted.extend(parent.uncommitted_behind(files));
        }
        self.assessment.extend(of_commit);
        if self.blockers.is_empty() {
            self.blockers = blockers;
        }
        Ok(())
    }
}
