//! The steps that every writing command takes.
//!
//! ```text
//! spec and pins ─► render ─► merge ─► review ─► approve ─► write, commit, push
//!                  └───── Plan ────┘  Review    Approved
//! ```
//!
//! Each step's type is the only way to the next, so no command can write what was not judged.

mod absent;
mod approve;
mod auto_resolve;
mod consequences;
mod draft;
mod fit;
mod judge;
mod kustomizations;
mod message;
mod notices;
mod overrides;
mod parent;
mod placements;
mod priors;
mod project;
mod record;
mod review;
mod sides;
#[cfg(test)]
#[path = "../../tests/tables/run.rs"]
mod tables;
mod unpushed;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use approve::{Checkout, Refusal};
pub use message::{Effect, FileChange};
pub use project::Project;
pub use review::{CommitIntent, Intent, Review};

use draft::{Decide, Decisions, Recipe};

use crate::error::Result;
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
    /// The files of the base that an adopted repository has never had, and does not get now.
    pub absent: BTreeSet<String>,
    pub moves: Moves,
    pub regrouping: Regrouping,
    /// Everything to write, the spec and `.planewright/` included.
    pub changes: Changes,
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<Note>,
    pub advice: Vec<String>,
    /// The user's files whose edits they asked to have thrown away.
    restored: BTreeSet<String>,
    recipe: Rc<Recipe>,
    /// What was decided about each conflict that came up.
    decisions: Decisions,
}

pub fn plan(
    project: &Project,
    spec_file: SpecFile,
    request: Request,
    decide: Decide,
) -> Result<Plan> {
    Rc::new(Recipe { spec_file, request, adopted_render: None }).follow(project, decide)
}

/// The plan for a spec alone, with every conflict left undecided.
pub fn preview(project: &Project, spec_file: SpecFile) -> Result<Plan> {
    plan(project, spec_file, Request::default(), &mut |_| Decision::Undecided)
}

/// The plan that makes `render` the base of files that were written by hand, and changes none of them.
pub fn plan_adoption(project: &Project, spec_file: SpecFile, render: Tree) -> Result<Plan> {
    let recipe = Recipe { spec_file, request: Request::default(), adopted_render: Some(render) };
    Rc::new(recipe).follow(project, &mut |_| Decision::Undecided)
}

impl Plan {
    /// The changes that people care about: all but those to planewright's own records.
    pub fn visible_changes(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let visible = self.changes.iter().filter(|(path, _)| !base::is_own(path));
        visible.map(|(path, content)| (path.as_str(), content.as_deref()))
    }

    /// The paths of those, but for the spec.
    fn changed_files(&self) -> impl Iterator<Item = &str> {
        self.visible_changes().map(|(path, _)| path).filter(|path| *path != spec::FILE_NAME)
    }

    /// Whether it changes, or cannot agree on, a file that Argo CD or Renovate reads.
    pub fn has_drift(&self) -> bool {
        let mut paths = self.changed_files().chain(self.conflicts.iter().map(|it| &*it.file));
        let endings = [".yaml", ".yml", ".json", ".jsonnet", ".tpl"];
        paths.any(|path| path != spec::FILE_NAME && endings.iter().any(|it| path.ends_with(it)))
    }
}
