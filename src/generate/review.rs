//! Judging a plan by what will really reach Argo CD.
//!
//! A plan is made from the work tree, but a commit is HEAD plus the plan's files, and a push carries
//! every commit that the remote lacks. Each of the three is judged, as far as the change goes.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::judge::Judge;
use super::parent::Parent;
use super::{Plan, Project, fit};
use crate::check::{self, Context, Finding, Severity};
use crate::credential;
use crate::error::{Error, Result};
use crate::merge::Decision;
use crate::pins::{CROSSPLANE, Pin};
use crate::plan::guard::{self, Assessment, Hazard, Repository};
use crate::repo::{History, Snapshot};
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{self, Tree};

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
    /// What would stop working, where the change takes Crossplane from version 1 to 2 or raises a provider.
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
        // Without a repository, the commit itself says what is wrong with a new branch or a push.
        let needs_git = |it: &CommitIntent| it.may_create || it.new_branch.is_some() || it.push;
        intent
            .commit
            .take_if(|it| !self.conflicts.is_empty() || history.is_none() && !needs_git(it));
        let new_branch = intent.commit.as_ref().and_then(|commit| commit.new_branch.clone());
        let branch = new_branch.as_deref().or(project.git.branch.as_deref());
        let repository = Repository::new(history.as_ref(), branch, &self.spec.repo.branch);
        let judge = Judge { repository, origins: project.origins(&self.spec) };

        let mut work_tree = project.snapshot();
        if let Some(history) = history.as_ref().filter(|_| !self.changes.is_empty()) {
            work_tree.unread.extend(history.submodules()?);
        }
        let Assessment { hazards: blockers, warnings, .. } = self.blockers(&work_tree, &judge);
        let mut review = Review {
            plan: self,
            project,
            assessment: Assessment::default(),
            blockers,
            head: history.as_ref().and_then(History::head).map(str::to_owned),
            intent,
            uncommitted: BTreeSet::new(),
            new_errors: Vec::new(),
            obstacle: None,
            leak: find_leak(self, project, history.as_ref())?,
            unreachable_remote: None,
        };
        review.assessment = review.assess_work_tree(&work_tree, &judge)?;
        review.assessment.warn(warnings);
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

    /// What the new versions no longer accept.
    fn blockers(&self, before: &Snapshot, judge: &Judge) -> Assessment {
        if !self.pins.iter().any(|pin| pin.is_changing) {
            return Assessment::default();
        }
        let after = before.changed(&self.changes).files;
        let mut found = guard::provider_losses(&after, &judge.origins.after, &self.pins);
        let reaches_2 = |pin: &Pin| pin.was_below(2) && pin.version.major() >= 2;
        if self.pins.get(CROSSPLANE).is_some_and(reaches_2) {
            found.hazards.extend(guard::crossplane_2_blockers(&after));
        }
        found
    }
}

impl Review<'_> {
    /// A file with conflict markers cannot be read, so each side is judged in its place.
    fn assess_work_tree(&self, before: &Snapshot, judge: &Judge) -> Result<Assessment> {
        let plan = self.plan;
        if !plan.decisions.values().any(|it| *it == Decision::Markers) {
            return judge.change(before, &plan.changes);
        }
        let with = |side| judge.change(before, &plan.replay(self.project, side)?.changes);
        let (mut mine, new) = (with(Decision::Mine)?, with(Decision::New)?);
        let only_new = new.hazards.iter().filter(|it| !mine.endangers(it));
        let warnings = Vec::from_iter(only_new.map(|it| format!("if you take the new side, {it}")));
        mine.warn(warnings.into_iter().chain(new.warnings));
        Ok(mine)
    }

    /// Judges the commit itself. A problem that only the commit has, and the work tree has not, is
    /// blamed on uncommitted files.
    fn judge_commit(&mut self, parent: &Parent, judge: &Judge) -> Result<()> {
        let (plan, project) = (self.plan, self.project);
        if plan.changes.is_empty() {
            return Ok(());
        }
        self.uncommitted = parent.files_that_change_the_result(plan);
        self.new_errors = new_errors(project, plan, &parent.files);
        let fit = fit::judge(project, plan, &parent.files, &self.assessment.hazards);
        self.obstacle = fit.obstacle;
        self.assessment.warn(fit.warning);
        if parent.is_work_tree() {
            return Ok(());
        }
        let before = parent.snapshot();
        let of_commit = judge.change(&before, &plan.changes)?;
        let blockers = plan.blockers(&before, judge).hazards;
        let hazards = of_commit.hazards.iter().filter(|it| !self.assessment.endangers(it));
        let unexpected = hazards.chain(blockers.iter().filter(|it| !self.blockers.contains(it)));
        let mut files: Vec<&str> = unexpected.map(|it| it.file.as_str()).collect();
        let work_tree_passes = || new_errors(project, plan, &project.disk).is_empty();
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

/// The refusal of a credential that the plan or the spec would bring into Git. One that is committed
/// already does not count, but one that is only in the work tree does.
fn find_leak(plan: &Plan, project: &Project, history: Option<&History>) -> Result<Option<Error>> {
    let mut written = project.spec_on_disk();
    written.extend(plan.changes.clone());
    let spec = written[SPEC].clone().unwrap_or_default();
    let leak = |known: &Tree| credential::refuse_changes(known, &written, &spec).err();
    if plan.changes.is_empty() || leak(&Tree::new()).is_none() {
        return Ok(None);
    }
    Ok(match history.filter(|history| history.head().is_some()) {
        Some(history) => leak(&history.committed(&project.disk)?.files),
        // Without a commit, the files that are rewritten are all there is to go by.
        None => leak(&tree::pick(&project.files, written.keys())),
    })
}

/// The errors of `check` that come with committing the plan, and the spec on disk, on top of `parent`.
fn new_errors(project: &Project, plan: &Plan, parent: &Tree) -> Vec<Finding> {
    // An adoption changes no manifest, and has to work on a repository as it is.
    if plan.recipe.adopted_render.is_some() {
        return Vec::new();
    }
    // A first spec tells `check` the repository's URL, and so shows it errors that were there before.
    let urls = [plan.spec.repo.url.to_string()];
    let errors_in = |tree: &Tree| {
        let context = Context::new(tree, &project.git, &urls).with_unread(project.unread.clone());
        let mut findings = check::run(tree, &context).findings;
        findings.retain(|finding| finding.severity == Severity::Error);
        findings
    };
    let with_spec = tree::changed(parent, &project.spec_on_disk());
    let mut errors = errors_in(&tree::changed(&with_spec, &plan.changes));
    if errors.is_empty() {
        return errors;
    }

    // An old error that only moves to another file, or is reworded, leaves its rule's count alone.
    let old = errors_in(parent);
    let mut growth: HashMap<&str, isize> = HashMap::new();
    errors.iter().for_each(|it| *growth.entry(it.rule).or_default() += 1);
    old.iter().for_each(|it| *growth.entry(it.rule).or_default() -= 1);
    let known: HashSet<_> =
        old.iter().map(|it| (it.rule, &it.location.file, &it.message)).collect();
    errors.retain(|it| {
        growth[it.rule] > 0 && !known.contains(&(it.rule, &it.location.file, &it.message))
    });
    errors
}
