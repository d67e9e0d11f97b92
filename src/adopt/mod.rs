//! From a hand-written repository to a spec that describes it.
//!
//! 1. `survey` picks the root, and with it the Applications that count.
//! 2. One module for each area of the spec proposes keys. Objects are recognised by what they are,
//!    and `layout` records where their names and paths differ.
//! 3. `draft` keeps each proposal with which the spec still renders, and says why it left the others.
//!
//! The render of that spec becomes the base, so that all differences from it count as edits.

mod access;
mod accounts;
mod apps;
mod conventions;
mod draft;
mod environments;
pub mod improvements;
mod least_privilege;
mod platform;
mod proposal;
mod providers;
mod survey;

use std::collections::BTreeSet;

use draft::Draft;
pub use draft::LeftAlone;
pub use proposal::Inference;
use survey::{ChooseRoot, Survey};

use crate::error::Result;
use crate::generate::{self, Plan, Project};
use crate::inventory::{Files, Inventory, Object, Origin};
use crate::spec::Setting;

pub struct Options {
    /// Further spellings of this repository's URL.
    pub urls: Vec<String>,
    /// The file of the root Application.
    pub root: Option<String>,
    /// Answers that overrule what is inferred.
    pub settings: Vec<Setting>,
}

pub struct Adoption {
    pub plan: Plan,
    pub inferences: Vec<Inference>,
    pub left_alone: Vec<LeftAlone>,
}

pub fn adopt(project: &Project, options: &Options, choose_root: ChooseRoot) -> Result<Adoption> {
    let files = Files::parse(&project.files);
    let urls = options.urls.iter().chain(&project.git.remotes).cloned().collect();
    let mut origin = Origin { urls, prefix: project.git.prefix.clone() };
    // A fork or a plain copy still names the repository that it came from.
    let as_known = Inventory::of(&files, &origin);
    let mut managed = as_known.apps.iter().flat_map(|app| &app.objects);
    if !managed.any(|it| it.object.package().is_some()) {
        origin.urls.extend(as_known.likely_own_url(&origin));
    }
    let inventory = Inventory::of(&files, &origin);
    inventory.check_within_limits()?;
    let survey = Survey::of(project, &inventory, &origin, options.root.as_deref(), choose_root)?;

    let mut draft = Draft::new(&survey, &options.settings, platform::essentials(&survey))?;
    // Whatever is added later goes under the root, so there is no going on without it.
    let tree = platform::root(&survey, draft.spec());
    draft.require(tree)?;
    for propose in [
        platform::argocd,
        platform::crossplane,
        platform::functions,
        providers::providers,
        environments::environments,
        accounts::accounts,
        providers::runtime_configs,
        accounts::terraform,
        environments::apis,
        access::access,
        apps::apps,
        conventions::conventions,
        least_privilege::least_privilege,
    ] {
        let proposals = propose(&survey, draft.spec());
        draft.consider(proposals);
    }

    let (spec_file, render) = draft.finish()?;
    let plan = generate::plan_adoption(project, spec_file, render)?;
    let mut left_alone = draft.refused;
    left_alone.extend(unrecognised(&survey, &plan));
    Ok(Adoption { plan, inferences: draft.inferences, left_alone })
}

/// The files of manifests that no generated file stands for.
fn unrecognised(survey: &Survey, plan: &Plan) -> Vec<LeftAlone> {
    let files = plan.base.keys().chain(plan.moves.values()).map(String::as_str);
    let taken: BTreeSet<&str> = files.chain(plan.regrouping.hosts()).collect();
    let objects = survey.inventory.objects.chunk_by(|a, b| a.path() == b.path());
    let unknown = objects.filter(|objects| !taken.contains(objects[0].path()));
    let describe = |objects: &[Object]| {
        let reason = match objects.len() - 1 {
            0 => objects[0].to_string(),
            more => format!("{} and {more} more", objects[0]),
        };
        LeftAlone { file: objects[0].path().to_owned(), reason }
    };
    unknown.map(describe).collect()
}
