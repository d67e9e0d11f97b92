//! What a manifest loses between two releases of a project.

use super::kind::{TypeName, Unserved};
use super::problem::Problem;
use super::project::Release;
use crate::yaml::Node;

#[derive(Debug)]
pub enum Loss<'n> {
    /// Its kind or its version.
    Unserved(Unserved),
    /// A field that is gone, retyped or newly required, or a choice that is gone.
    Field(Problem<'n>),
}

/// What `from` accepts of a manifest and `to` does not. What was wrong before is no loss.
pub fn losses<'n>(manifest: &'n Node, from: Release, to: Release) -> Vec<Loss<'n>> {
    let Some(name) = TypeName::of(manifest) else { return Vec::new() };
    let (before, after) = match (from.kind(name), to.kind(name)) {
        (Err(_), _) => return Vec::new(),
        (Ok(_), Err(unserved)) => return vec![Loss::Unserved(unserved)],
        (Ok(before), Ok(after)) => (before.schema, after.schema),
    };
    let known = before.validate(manifest);
    let problems = after.validate(manifest).into_iter();
    problems.filter_map(|problem| problem.beyond(&known)).map(Loss::Field).collect()
}
