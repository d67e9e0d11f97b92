//! Judging a plan by what will really reach Argo CD.
//!
//! A plan is made from the work tree, but a commit is HEAD plus the plan's files, and a push carries
//! every commit that the remote lacks. Each of the three is judged, as far as the change goes.

use std::collections::BTreeSet;

use super::parent::Parent;
use super::{Plan, Project, new_errors};
use crate::check::Finding;
use crate::credential;
use crate::error::{Error, Result};
use crate::guard::{self, Assessment, Cause, Hazard, Repository, State};
use crate::inventory::{Files, Origin};
use crate::merge::Decision;
use crate::pins::CROSSPLANE;
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{Changes, Tree};

/// In a commit's message, names an object whose loss was allowed.
pub(super) const ALLOW_DELETE_TRAILER: &str = "Allow-Delete";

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
    /// Says which credential the change would bring into Git.
    pub(super) leak: Option<Error>,
    /// Why the remote could not be asked what it has.
    pub(super) unreachable_remote: Option<Error>,
}

/// The guard, set up for one plan.
struct Judge<'j> {
    repository: Repository<'j>,
    old_origin: Origin,
    new_origin: Origin,
}

impl Judge<'_> {
    /// `old_commit` is where `before` comes from, unless that is HEAD or the work tree.
    fn step(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        old_commit: Option<&str>,
    ) -> Result<Assessment> {
        let before = State { snapshot: before, origin: &self.old_origin };
        let after = State { snapshot: after, origin: &self.new_origin };
        guard::assess(before, after, self.repository, old_commit)
    }

    fn change(&self, before: &Snapshot, changes: &Changes) -> Result<Assessment> {
        if before.files.is_empty() || changes.is_empty() {
            return Ok(Assessment::default());
        }
        self.step(before, &before.changed(changes), None)
    }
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
        let (old_origin, new_origin) = project.origins(&self.spec);
        let repository = Repository::new(history.as_ref(), branch, &self.spec.repo.branch);
        let judge = Judge { repository, old_origin, new_origin };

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
            leak: self.leak(project, history.as_ref())?,
            unreachable_remote: None,
        };
        if review.intent.commit.is_none() {
            if let Some(history) = history.as_ref().filter(|_| self.conflicts.is_empty()) {
                review.warn_of_earlier_removals(history, &work_tree, &judge)?;
            }
            return Ok(review);
        }
        if history.is_none() && project.is_generated() {
            return Ok(review);
        }

        let parent = Parent::of(project, self, history.as_ref())?;
        review.judge_commit(&parent, &judge)?;
        if let Some(history) = &history {
            let before = parent.snapshot();
            review.judge_push(history, &before, &judge)?;
            review.warn_of_earlier_removals(history, &before, &judge)?;
        }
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
        let only_new = new.hazards.iter().filter(|it| !mine.endangers(&it.object));
        let warnings: Vec<_> = only_new
            .map(|it| format!("if you take the new side, {} {}", it.object, it.reason))
            .chain(new.warnings.iter().cloned())
            .collect();
        mine.extend(Assessment { warnings, ..Assessment::default() });
        Ok(mine)
    }

    /// A credential that is committed already is no news, but one that only lies on the disk is.
    fn leak(&self, project: &Project, history: Option<&History>) -> Result<Option<Error>> {
        let mut written = self.changes.clone();
        let spec =
            written.entry(SPEC.to_owned()).or_insert_with(|| project.disk.get(SPEC).cloned());
        let spec = spec.clone().unwrap_or_default();
        let leak = |known: &Tree| credential::refuse_changes(known, &written, &spec).err();
        if self.changes.is_empty() || leak(&Tree::new()).is_none() {
            return Ok(None);
        }
        Ok(match history.filter(|history| history.head().is_some()) {
            Some(history) => leak(&history.committed(&project.disk)?.files),
            // Without a commit, the files that are rewritten are all there is to go by.
            None => {
                let mut rewritten = project.files.clone();
                rewritten.retain(|path, _| written.contains_key(path));
                leak(&rewritten)
            }
        })
    }

    fn blockers(&self, before: &Snapshot) -> Vec<Hazard> {
        let reaches_crossplane_2 = self.pins.get(CROSSPLANE).is_some_and(|pin| {
            pin.version.major() >= 2 && pin.current.as_ref().is_some_and(|it| it.major() < 2)
        });
        match reaches_crossplane_2 {
            true => guard::crossplane_2_blockers(&before.changed(&self.changes).files),
            false => Vec::new(),
        }
    }
}

impl Review<'_> {
    /// What the commit does that the work tree does not show is due to what is uncommitted.
    fn judge_commit(&mut self, parent: &Parent, judge: &Judge) -> Result<()> {
        let (plan, project) = (self.plan, self.project);
        if plan.changes.is_empty() {
            return Ok(());
        }
        self.uncommitted = parent.files_that_change_the_result(plan);
        self.new_errors = new_errors::find(project, plan, &parent.files);
        if parent.is_work_tree() {
            return Ok(());
        }
        let before = parent.snapshot();
        let of_commit = judge.change(&before, &plan.changes)?;
        let blockers = plan.blockers(&before);
        let hazards = of_commit.hazards.iter().filter(|it| !self.assessment.endangers(&it.object));
        let unexpected = hazards.chain(blockers.iter().filter(|it| !self.blockers.contains(it)));
        let mut files: Vec<&str> = unexpected.map(|it| it.file.as_str()).collect();
        if !self.new_errors.is_empty() && new_errors::find(project, plan, &project.disk).is_empty()
        {
            files.extend(self.new_errors.iter().map(|it| it.location.file.as_str()));
        }
        if !files.is_empty() {
            self.uncommitted.extend(parent.uncommitted_behind(files));
        }
        self.assessment.extend(of_commit);
        if self.blockers.is_empty() {
            self.blockers = blockers;
        }
        Ok(())
    }

    /// Argo CD sees all the commits of a push as one change.
    fn judge_push(&mut self, history: &History, parent: &Snapshot, judge: &Judge) -> Result<()> {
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
        for hazard in &mut found.hazards {
            hazard.reason += ", counting the commits that the remote lacks";
            hazard.cause = Cause::Unpushed;
        }
        self.assessment.extend(found);
        Ok(())
    }

    /// Warns of a change that is only safe once an earlier one has been synced, where that has not
    /// even been pushed: a Provider that goes after its last resource, say.
    fn warn_of_earlier_removals(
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
        hazards.retain(|it| !without_this_change.endangers(&it.object));
        self.assessment.warnings.extend(hazards.iter().map(|Hazard { object, reason, .. }| {
            format!(
                "Argo CD has not seen your earlier changes. If it gets them together with this one, \
                 {object} {reason}. Push those first, and wait for their sync"
            )
        }));
        Ok(())
    }
}
