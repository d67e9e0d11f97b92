//! How a plan was made, so that it can be made again from other files.

use super::{Project, Request, draft};
use crate::error::Result;
use crate::merge::{Conflict, Decision};
use crate::spec::SpecFile;
use crate::tree::{Changes, Tree};

pub struct Recipe {
    pub spec_file: SpecFile,
    pub method: Method,
}

pub enum Method {
    Merge { request: Request, decisions: Vec<(Conflict, Decision)> },
    Adoption { render: Tree },
}

/// What a recipe gives.
pub struct Replay {
    pub changes: Changes,
    /// The files with a conflict that was not decided when the plan was made.
    pub undecided: Vec<String>,
}

impl Recipe {
    /// Makes the plan for `project`. A conflict that was marked takes the side `for_markers`.
    pub fn replay(&self, project: &Project, for_markers: Decision) -> Result<Replay> {
        let spec_file = self.spec_file.clone();
        let (changes, conflicts) = match &self.method {
            Method::Merge { request, decisions } => {
                let mut decide = |conflict: &Conflict| {
                    let is_same =
                        |it: &Conflict| (&it.file, &it.key) == (&conflict.file, &conflict.key);
                    match decisions.iter().find(|(earlier, _)| is_same(earlier)) {
                        Some((_, Decision::Markers)) => for_markers,
                        Some((_, decision)) => *decision,
                        None => Decision::Undecided,
                    }
                };
                let draft = draft::draft(project, spec_file, request, &mut decide)?;
                (draft.changes, draft.conflicts)
            }
            Method::Adoption { render } => {
                (super::plan_adoption(project, spec_file, render.clone())?.changes, Vec::new())
            }
        };
        Ok(Replay { changes, undecided: conflicts.into_iter().map(|it| it.file).collect() })
    }
}
