//! The Applications that Argo CD generates from an ApplicationSet.
//!
//! Each of the `generators` yields `parameters`, one set for each Application. The set's `language`
//! fills them into the template and the patch, which gives an `application`.
//!
//! At the first [`Problem`], Argo CD gives up the whole set. Here the work goes on, with an unknown
//! value in the place of what is wrong or out of sight, so that the rest can still be followed.

mod application;
mod cluster;
mod diagnosis;
mod facts;
mod generators;
mod language;
mod names;
mod parameters;
mod problem;
mod selector;

use std::collections::HashMap;
use std::ops::Deref;

use serde_json::Value as Json;

pub use application::{Application, FINALIZER};
pub use cluster::{Basis, Cluster, Clusters};
pub use language::tags;
use language::{Engines, Language};
pub use parameters::Input;
use parameters::Parameters;
use problem::Problems;
pub use problem::{Problem, ProblemKind};

use crate::expand::json::{entries, items, text};
use crate::pattern::Glob;
use crate::tree::Tree;
use crate::yaml::Route;

/// What an ApplicationSet draws on.
pub trait Surroundings {
    fn clusters(&self) -> &Clusters;

    fn repository(&self, url: &str, revision: &str) -> Result<Repository<'_>, Unseen>;

    /// Whether Argo CD is set to stop the `*` of a file pattern at a slash.
    fn has_new_globbing(&self) -> bool;

    /// Fails with the total, once that has run out.
    fn spend(&self, total: Total, amount: usize) -> Result<(), Total>;
}

pub struct Repository<'r> {
    pub files: Box<dyn Deref<Target = Tree> + 'r>,
    /// The folder of the repository that `files` are, if they are not all of it.
    pub prefix: &'r str,
    /// Whether it is the one that is being read.
    pub is_own: bool,
}

/// Why something cannot be seen, and what would make it visible.
pub struct Unseen {
    pub cause: String,
    pub remedy: String,
}

/// What a few lines can ask for without end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Applications,
    Bytes,
    Steps,
    /// The limits of one run of a template.
    Template,
}

/// One expansion of one set.
struct Run<'r> {
    spec: &'r Json,
    surroundings: &'r dyn Surroundings,
    language: Language<'r>,
    problems: Problems,
    /// By their text, and by whether `*` stops at a slash.
    globs: HashMap<(String, bool), Option<Glob>>,
}

/// Hands each Application to `take` as soon as it is made, since there may be tens of thousands.
pub fn generate(
    set: &Json,
    surroundings: &dyn Surroundings,
    take: &mut dyn FnMut(Application) -> Result<(), Total>,
) -> Vec<Problem> {
    let (spec, mut problems) = (&set["spec"], Problems::default());
    let engines = (spec["goTemplate"] == true).then(|| Engines::new(spec, &mut problems));
    let language = Language::new(engines.as_ref());
    let mut run = Run { spec, surroundings, language, problems, globs: HashMap::new() };
    let namespace = set["metadata"]["namespace"].as_str();
    for (index, generator) in items(&spec["generators"]).iter().enumerate() {
        let route = Route::dotted("spec.generators").index(index);
        let mut make = |run: &mut Run, all: &[Parameters]| {
            let template = run.template_of(generator, &route, namespace, all.len())?;
            all.iter().try_for_each(|parameters| take(run.application(&template, parameters)?))
        };
        let made = run.generate(generator, &route, None).and_then(|all| {
            surroundings.spend(Total::Applications, all.len())?;
            make(&mut run, &all)
        });
        if let Err(total) = made {
            run.problems.add(Problem::new(ProblemKind::TooLarge(total), &route, "", ""));
            // One with the template's literal fields stands for the rest, if there is room for it.
            make(&mut run, &[Parameters::unknown()]).ok();
        }
    }
    run.problems.into_all()
}
