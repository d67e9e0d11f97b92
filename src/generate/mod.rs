//! The one road that every change takes.
//!
//! ```text
//! spec and pins ─► render ─► merge ─► review ─► approve ─► write, commit, push
//!                  └───── Plan ────┘  Review    Approved
//! ```
//!
//! Each step's type is the only way to the next, so no command can write what was not judged.

mod approve;
mod carry_out;
mod consequences;
mod draft;
mod enlist;
mod held_charts;
mod message;
mod new_errors;
mod parent;
mod priors;
mod project;
mod recipe;
mod record;
mod review;
mod sides;

use std::collections::BTreeSet;

pub use approve::Refusal;
pub use carry_out::Checkout;
pub use message::{Effect, FileChange};
pub use project::Project;
pub use review::{CommitIntent, Intent, Review};

use draft::Draft;
use recipe::{Method, Recipe};

use crate::error::{Error, Result};
use crate::merge::{Conflict, Decision, Moves, Note, Regrouping};
use crate::pins::{self, Pins};
use crate::render::{Rendered, Resource};
use crate::repo::base;
use crate::spec::{self, Spec, SpecFile};
use crate::tree::{Changes, Tree};

#[derive(Default)]
pub struct Request {
    pub pins: pins::Request,
    pub resources: Vec<Resource>,
    /// Generated files, or folders of them, to put back as generated.
    pub restore: Vec<String>,
    /// New contents for the user's versions of generated files, by the path in the base.
    pub edits: Tree,
    /// Whether a part is asked for by name, and so needs even the files that were once deleted.
    pub is_addition: bool,
    /// Whether the last run was interrupted, and so may have left files that are ahead of their base.
    pub follows_interruption: bool,
}

pub struct Plan {
    pub spec: Spec,
    pub pins: Pins,
    pub rendered: Rendered,
    /// The last render, with the pins that this run leaves.
    pub base: Tree,
    pub moves: Moves,
    pub regrouping: Regrouping,
    /// Everything to write, the spec and `.planewright/` included.
    pub changes: Changes,
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<Note>,
    pub advice: Vec<String>,
    /// The user's files whose edits they asked to have thrown away.
    restored: BTreeSet<String>,
    recipe: Recipe,
}

pub fn plan(
    project: &Project,
    spec_file: SpecFile,
    request: Request,
    decide: &mut dyn FnMut(&Conflict) -> Decision,
) -> Result<Plan> {
    let mut decisions = Vec::new();
    let mut decide = |conflict: &Conflict| {
        let decision = decide(conflict);
        decisions.push((conflict.clone(), decision));
        decision
    };
    let Draft {
        spec,
        pins,
        rendered,
        base,
        moves,
        regrouping,
        changes,
        conflicts,
        notes,
        advice,
        restored,
    } = draft::draft(project, spec_file.clone(), &request, &mut decide)?;
    let recipe = Recipe { spec_file, method: Method::Merge { request, decisions } };
    Ok(Plan {
        spec,
        pins,
        rendered,
        base,
        moves,
        regrouping,
        changes,
        conflicts,
        notes,
        advice,
        restored,
        recipe,
    })
}

/// The plan for a spec alone, with every conflict left undecided.
pub fn preview(project: &Project, spec_file: SpecFile) -> Result<Plan> {
    plan(project, spec_file, Request::default(), &mut |_| Decision::Undecided)
}

/// The plan that makes `render` the base of files that were written by hand, and changes none of them.
pub fn plan_adoption(project: &Project, spec_file: SpecFile, render: Tree) -> Result<Plan> {
    let mut adopted = project.clone();
    adopted.base.files = render.clone();
    let mut plan = preview(&adopted, spec_file.clone())?;
    let changed =
        plan.visible_changes().map(|(path, _)| path).filter(|path| *path != spec::FILE_NAME);
    let conflicts = plan.conflicts.iter().map(|it| format!("{}: {}", it.file, it.reason));
    let obstacles: Vec<String> =
        changed.map(|path| format!("{path} would change")).chain(conflicts).collect();
    if !obstacles.is_empty() {
        return Err(Error::decision(
            "these files cannot be taken over as they are; nothing was written",
        )
        .details(obstacles)
        .hint("run `planewright check`, and correct what it finds in them"));
    }
    plan.changes = record::changes(project, &plan.spec, &plan.base, true);
    plan.changes.extend(project.spec_change(&spec_file));
    plan.recipe.method = Method::Adoption { render };
    Ok(plan)
}

impl Plan {
    /// The changes that people care about: all but those to planewright's own records.
    pub fn visible_changes(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let visible = self.changes.iter().filter(|(path, _)| !base::is_own(path));
        visible.map(|(path, content)| (path.as_str(), content.as_deref()))
    }

    /// Whether it changes, or cannot agree on, a file that Argo CD or Renovate reads.
    pub fn has_drift(&self) -> bool {
        let changed = self.visible_changes().map(|(path, _)| path);
        let mut paths = changed.chain(self.conflicts.iter().map(|conflict| conflict.file.as_str()));
        let is_read = |path: &str| {
            [".yaml", ".yml", ".json", ".jsonnet", ".tpl"].iter().any(|it| path.ends_with(it))
        };
        paths.any(|path| path != spec::FILE_NAME && is_read(path))
    }
}
