//! What a plan was made from, so that it can be made again from other files.

use std::collections::HashMap;
use std::rc::Rc;

use super::draft::draft;
use super::record::Record;
use super::{Plan, Project, Request, record};
use crate::error::{Error, Result};
use crate::merge::{Conflict, Decision};
use crate::spec::{self, SpecFile};
use crate::tree::Tree;

pub struct Recipe {
    pub spec_file: SpecFile,
    pub request: Request,
    /// For an adoption: the render that is to become the base.
    pub adopted_render: Option<Tree>,
}

/// By a conflict's file and key.
#[derive(Default)]
pub struct Decisions(HashMap<(String, Option<String>), Decision>);

impl Decisions {
    pub fn record(&mut self, conflict: &Conflict, decision: Decision) -> Decision {
        self.0.insert((conflict.file.clone(), conflict.key.clone()), decision);
        decision
    }

    fn on(&self, conflict: &Conflict) -> Decision {
        let place = (conflict.file.clone(), conflict.key.clone());
        self.0.get(&place).copied().unwrap_or(Decision::Undecided)
    }

    pub fn has_markers(&self) -> bool {
        self.0.values().any(|decision| matches!(decision, Decision::Markers))
    }
}

impl Recipe {
    pub fn follow(
        self: Rc<Self>,
        project: &Project,
        decide: &mut dyn FnMut(&Conflict) -> Decision,
    ) -> Result<Plan> {
        let Some(render) = &self.adopted_render else { return draft(project, self, decide) };
        let mut adopted = project.clone();
        adopted.base.files = render.clone();
        let is_namespaced = self.spec_file.parse()?.crossplane.is_namespaced();
        adopted.record = Some(Record {
            is_namespaced,
            is_adopted: true,
            absent: None,
            has_checked_layout: true,
        });
        let mut plan = draft(&adopted, self.clone(), decide)?;
        check_is_untouched(&plan)?;
        plan.changes = record::changes(project, &plan.spec, &plan.base, Some(&plan.absent));
        plan.changes.extend(project.spec_change(&self.spec_file));
        Ok(plan)
    }
}

impl Plan {
    /// The same plan for other files. A conflict that was marked takes the side `for_markers`.
    pub(super) fn replay(&self, project: &Project, for_markers: Decision) -> Result<Self> {
        self.recipe.clone().follow(project, &mut |conflict| match self.decisions.on(conflict) {
            Decision::Markers => for_markers,
            decision => decision,
        })
    }
}

/// An adoption changes none of the user's files.
fn check_is_untouched(plan: &Plan) -> Result<()> {
    let changed =
        plan.visible_changes().map(|(path, _)| path).filter(|path| *path != spec::FILE_NAME);
    let conflicts = plan.conflicts.iter().map(|it| format!("{}: {}", it.file, it.reason));
    let obstacles: Vec<String> =
        changed.map(|path| format!("{path} would change")).chain(conflicts).collect();
    if obstacles.is_empty() {
        return Ok(());
    }
    Err(Error::decision("these files cannot be taken over as they are; nothing was written")
        .details(obstacles)
        .hint("run `planewright check`, and correct what it finds in them"))
}
