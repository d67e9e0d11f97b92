//! No commit that planewright makes brings an error of `check` that its parent lacks.

use std::collections::{HashMap, HashSet};

use super::{Plan, Project};
use crate::check::{self, Context, Finding, Severity};
use crate::tree::{self, Tree};

/// The errors that come with committing the plan, and the spec as it is on disk, on top of `parent`.
pub fn find(project: &Project, plan: &Plan, parent: &Tree) -> Vec<Finding> {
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
