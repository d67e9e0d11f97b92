//! What all writing commands share: their flags, and the way from a changed spec to a commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::ask::{self, Asker};
use super::conflicts::{self, Policy};
use super::summary::Summary;
use super::ui::Ui;
use crate::catalog::Version;
use crate::error::{Error, Result};
use crate::generate::{self, Checkout, CommitIntent, Intent, Plan, Project, Refusal, Request};
use crate::merge::{Conflict, Decision};
use crate::names::{Branch, VersionText};
use crate::spec::{Setting, SpecFile};
use crate::{credential, repo};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct WriteArgs {
    /// Set a key of the spec to a YAML value; `null` removes it
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// Set a pin to a version, higher or lower
    #[arg(long, global = true, value_name = "NAME=VERSION")]
    pub pin: Vec<String>,

    /// Say what would change, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,

    /// Write the files, but do not commit them
    #[arg(long, global = true, conflicts_with_all = ["message", "push", "new_branch"])]
    pub no_commit: bool,

    /// The commit's message
    #[arg(short, long, global = true, value_name = "TEXT")]
    pub message: Option<String>,

    /// Commit on a new branch, for review
    #[arg(long, global = true, value_name = "NAME")]
    pub new_branch: Option<String>,

    /// Push the commit to origin, never by force
    #[arg(long, global = true)]
    pub push: bool,

    /// Never ask
    #[arg(short, long, global = true)]
    pub yes: bool,
}

/// The flags of commands that meet the user's edits.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct ChangeArgs {
    #[command(flatten)]
    pub write: WriteArgs,

    /// Decide every conflict this way
    #[arg(long, global = true, value_name = "SIDE", ignore_case = true)]
    pub conflicts: Option<Policy>,

    /// Go ahead even if cloud resources or volumes would be lost, or files of yours left behind
    #[arg(long, global = true)]
    pub allow_delete: bool,
}

impl WriteArgs {
    pub fn settings(&self) -> Result<Vec<Setting>> {
        self.set.iter().map(|argument| argument.parse()).collect()
    }

    pub fn pins(&self) -> Result<BTreeMap<String, Version>> {
        self.pin.iter().map(|argument| named_version(argument, "--pin")).collect()
    }

    fn check(&self) -> Result<()> {
        for (flag, text) in [("--message", &self.message), ("--new-branch", &self.new_branch)] {
            let text = text.as_deref().unwrap_or("");
            credential::refuse_text(text).map_err(|error| error.at_flag(flag))?;
        }
        if let Some(name) = &self.new_branch {
            ask::parse::<Branch>(name, "--new-branch")?;
        }
        if self.message.as_ref().is_some_and(|message| message.trim().is_empty()) {
            let error = Error::input("a commit needs a message").at_flag("--message");
            return Err(error.hint("write one, or leave the flag out"));
        }
        Ok(())
    }
}

pub fn named_version(argument: &str, flag: &str) -> Result<(String, Version)> {
    let (name, version) = argument.split_once('=').ok_or_else(|| {
        let error = Error::input(format!("`{argument}` names no version"));
        error.at_flag(flag).hint("write it as NAME=VERSION")
    })?;
    Ok((name.trim().to_owned(), ask::parse::<VersionText>(version.trim(), flag)?.version()))
}

/// A folder that is being changed. It stays locked from the read to the commit.
pub struct Writer<'a> {
    pub dir: PathBuf,
    pub project: Project,
    pub asker: Option<Asker>,
    args: &'a ChangeArgs,
    ui: &'a Ui,
    /// A dry run has none.
    checkout: Option<Checkout>,
}

impl<'a> Writer<'a> {
    /// Opens the platform around the current folder.
    pub fn find(args: &'a ChangeArgs, ui: &'a Ui) -> Result<Self> {
        Self::open(&Project::find()?, args, ui)
    }

    pub fn open(dir: &Path, args: &'a ChangeArgs, ui: &'a Ui) -> Result<Self> {
        args.write.check()?;
        let checkout = if args.write.dry_run { None } else { Some(Checkout::open(dir)?) };
        match &checkout {
            Some(checkout) => checkout.recovered().iter().for_each(|recovery| ui.warn(recovery)),
            None => warn_if_interrupted(dir, ui),
        }
        let asker = Asker::new(args.write.yes);
        Ok(Self { dir: dir.to_owned(), project: Project::read(dir)?, asker, args, ui, checkout })
    }

    /// Plans, reviews and writes a change, and prints the result. Without a `subject`, the change describes itself.
    pub fn change(&self, file: SpecFile, request: Request, subject: Option<String>) -> Result<()> {
        self.finish(&self.plan(file, request)?, subject, false)?.print(self.ui)
    }

    /// Adds what `--set` and `--pin` say.
    fn apply_flags(&self, spec_file: &mut SpecFile, request: &mut Request) -> Result<()> {
        self.args.write.settings()?.iter().try_for_each(|setting| spec_file.set(setting))?;
        request.pins.forced.extend(self.args.write.pins()?);
        Ok(())
    }

    /// A plan to look at, with every conflict left undecided.
    pub fn preview(&self, mut spec_file: SpecFile, mut request: Request) -> Result<Plan> {
        self.apply_flags(&mut spec_file, &mut request)?;
        generate::plan(&self.project, spec_file, request, &mut |_| Decision::Undecided)
    }

    pub fn plan(&self, mut spec_file: SpecFile, mut request: Request) -> Result<Plan> {
        self.apply_flags(&mut spec_file, &mut request)?;
        request.follows_interruption =
            self.checkout.as_ref().and_then(Checkout::recovered).is_some();
        let mut asker = self.asker.as_ref().filter(|_| self.checkout.is_some());
        let mut failure = None;
        let mut decide = |conflict: &Conflict| match (self.args.conflicts, asker) {
            (Some(policy), _) => policy.decision(),
            (None, None) => Decision::Undecided,
            (None, Some(at_hand)) => match conflicts::ask(conflict, at_hand, self.ui) {
                Ok(side @ (Decision::Mine | Decision::New)) => side,
                // Once a question has failed or been declined, no further one is asked.
                other => {
                    (asker, failure) = (None, other.err());
                    Decision::Undecided
                }
            },
        };
        let plan = generate::plan(&self.project, spec_file, request, &mut decide)?;
        failure.map_or(Ok(plan), Err)
    }

    /// Reviews a plan, and then writes, commits and pushes it as far as the flags say.
    pub fn finish<'p>(
        &'p self,
        plan: &'p Plan,
        subject: Option<String>,
        may_create: bool,
    ) -> Result<Summary<'p>> {
        let args = &self.args.write;
        self.check_branch_to_push(may_create)?;
        let review = plan.review(&self.project, self.intent(may_create))?;
        let subject = subject.unwrap_or_else(|| plan.subject(&self.project));
        let mut summary = Summary::new(&review, subject, args.dry_run);
        let approved = review.approve().map_err(|refusal| match refusal {
            Refusal::Conflicts => summary.failing(self.ui, conflicts::undecided(&plan.conflicts)),
            Refusal::Other(error) => summary.failing(self.ui, error),
        })?;
        let Some(checkout) = &self.checkout else { return Ok(summary) };

        if !plan.changes.is_empty() {
            let applied = approved
                .write(checkout, &summary.subject, args.message.as_deref())
                .map_err(|error| summary.failing(self.ui, error))?;
            (summary.written, summary.commit, summary.branch) =
                (true, applied.commit, applied.branch);
        }
        if !plan.conflicts.is_empty() {
            return Err(summary.failing(self.ui, conflicts::marked(&plan.conflicts)));
        }
        // With nothing new, an earlier commit whose push failed still goes out.
        let current = self.project.git.branch.clone().filter(|_| args.new_branch.is_none());
        if let Some(branch) = summary.branch.clone().or(current)
            && approved.push(checkout, &branch).map_err(|error| summary.failing(self.ui, error))?
        {
            (summary.pushed, summary.branch) = (true, Some(branch));
        }
        Ok(summary)
    }

    fn check_branch_to_push(&self, may_create: bool) -> Result<()> {
        let (args, git) = (&self.args.write, &self.project.git);
        let gets_branch =
            git.branch.is_some() || args.new_branch.is_some() || may_create && !git.is_repository;
        if !args.push || gets_branch {
            return Ok(());
        }
        let refuse = |cause: &str, remedy: &str| {
            let error = Error::input(format!("there is no branch to push, as {cause}"));
            Err(error.at_flag("--push").hint(remedy))
        };
        if git.is_repository {
            return refuse("HEAD is detached", "switch to a branch, or pass --new-branch NAME");
        }
        refuse(
            "this is no Git repository",
            "run `git init` and commit the files, or leave the flag out",
        )
    }

    fn intent(&self, may_create: bool) -> Intent {
        let WriteArgs { no_commit, new_branch, push, dry_run, .. } = self.args.write.clone();
        Intent {
            commit: (!no_commit).then_some(CommitIntent { new_branch, may_create, push }),
            allow_delete: self.args.allow_delete,
            allow_markers: self.args.conflicts == Some(Policy::Markers) && !dry_run,
            is_dry_run: dry_run,
        }
    }
}

fn warn_if_interrupted(dir: &Path, ui: &Ui) {
    if repo::has_interrupted_change(dir) {
        ui.warn("an earlier run was interrupted; `planewright regenerate` will finish or undo it");
    }
}

/// What `regenerate` would do, without asking or writing anything.
pub fn preview(ui: &Ui) -> Result<(Project, Plan)> {
    let dir = Project::find()?;
    warn_if_interrupted(&dir, ui);
    let project = Project::read(&dir)?;
    let plan = generate::preview(&project, project.spec_file()?)?;
    Ok((project, plan))
}
