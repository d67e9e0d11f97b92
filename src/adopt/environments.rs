//! Environments, and the APIs that `add api` would have written.

use indexmap::IndexMap;
use serde_json::json;

use super::apps::environment_of_values;
use super::draft::Proposal;
use super::platform::own_project;
use super::survey::{Survey, Synced, folder};
use crate::catalog::Cloud;
use crate::inventory::crossplane::XRD;
use crate::inventory::{App, IN_CLUSTER, Object};
use crate::spec::Spec;
use crate::spec::layout::Layout;
use crate::tree;

const USUAL_NAMES: [&str; 10] = [
    "dev",
    "development",
    "test",
    "qa",
    "stage",
    "staging",
    "uat",
    "preprod",
    "prod",
    "production",
];

pub fn environments(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let holds_resources = |app: &App| {
        app.objects.iter().any(|it| {
            it.object.is_managed_resource() || survey.inventory.apis.is_composite(&it.object)
        })
    };
    // Each with the Application of its cloud resources, and the file that shows it.
    let mut found: IndexMap<&str, (Option<&App>, &str)> = IndexMap::new();
    for app in survey.apps.iter().filter(|app| !app.is_generated()) {
        let by_folder = folder(app)
            .map(tree::file_name)
            .filter(|name| USUAL_NAMES.contains(name) && holds_resources(app));
        let by_name = app
            .object
            .name
            .strip_prefix("infrastructure-")
            .filter(|name| folder(app).map(tree::file_name) == Some(name));
        if let Some(name) = by_name.or(by_folder) {
            found.entry(name).or_insert((Some(app), app.object.path()));
        }
    }
    for app in &survey.apps {
        if let Some(name) = environment_of_values(app) {
            found.entry(name).or_insert((None, app.object.path()));
        }
    }
    let describe = |(name, (app, file))| environment(survey, spec, name, app, file);
    found.into_iter().map(describe).collect()
}

fn environment(
    survey: &Survey,
    spec: &Spec,
    name: &str,
    infrastructure: Option<&App>,
    file: &str,
) -> Proposal {
    let (key, mut proposal) = (format!("environments.{name}"), Proposal::default());
    proposal.set(&key, json!({}), file);
    if let Some(app) = infrastructure {
        proposal.set(
            format!("{key}.protect"),
            (app.is_automated() && !app.prunes()).then_some(true),
            file,
        );
        proposal.place_app(
            &format!("infrastructure-{name}"),
            &Layout::of(spec).infrastructure(name),
            app,
        );
        own_project(&mut proposal, &format!("infrastructure-{name}"), app);
    }
    clusters(survey, &mut proposal, name);
    let is_binding = |it: &&Object| it.name == "developers" && it.namespace == Some(name);
    if let Some(binding) = survey.of_kind("RoleBinding").map(|it| it.object).find(is_binding) {
        let groups: Vec<_> =
            binding.root.items_at("subjects").filter_map(|it| it.text_at("name")).collect();
        if survey.app_named(&format!("developers-{name}")).is_some() {
            proposal.set(format!("{key}.developers"), groups, binding.path());
        }
    }
    proposal
}

/// Where an environment's apps run, going by the first of them.
fn clusters(survey: &Survey, proposal: &mut Proposal, environment: &str) {
    let runs_here = |app: &&&App| {
        environment_of_values(app) == Some(environment)
            || app.project.as_deref().and_then(|it| it.strip_prefix("apps-")) == Some(environment)
    };
    let Some(app) = survey.apps.iter().find(runs_here) else { return };
    let (key, file) = (format!("environments.{environment}"), app.object.path());
    let mut generators = app.object.root.items_at("spec.generators");
    match generators.find_map(|it| it.at("clusters.selector.matchLabels")) {
        Some(labels) => {
            // A label is text, even where it looks like a number.
            let labels: IndexMap<_, _> =
                labels.yaml.effective_entries().map(|it| (it.name(), it.value.text())).collect();
            proposal.set(format!("{key}.clusterSelector"), labels, file);
        }
        None => {
            let cluster = app.destination.name.as_deref().filter(|it| *it != IN_CLUSTER);
            proposal.set(format!("{key}.cluster"), cluster, file);
        }
    }
}

/// Only those in the shape that `add api` gives. Any other XRD is simply the user's.
pub fn apis(survey: &Survey, _: &Spec) -> Vec<Proposal> {
    let api = |definition: Synced| {
        let name = definition
            .app
            .object
            .name
            .strip_prefix("api-")
            .filter(|name| folder(definition.app) == Some(&format!("apis/{name}")))?;
        let composition = definition.app.objects.iter().find(|it| it.object.is_composition())?;
        let backend = composition.object.composed().next()?;
        let provider = backend.provider_group()?.config_group;
        let cloud = Cloud::all()
            .find(|it| [true, false].map(|scope| it.group(scope)).contains(&provider.into()))?;
        let mut proposal = Proposal::default();
        proposal.set(format!("apis.{name}.cloud"), cloud, composition.object.path());
        proposal.copy(format!("apis.{name}.group"), definition.object.root, "spec.group");
        let field = |name| backend.root.at("spec.forProvider")?.text_at(name);
        let module = field("module").map(|address| match field("entrypoint") {
            Some(folder) => {
                let (path, query) = address.split_at(address.find('?').unwrap_or(address.len()));
                format!("{path}//{folder}{query}")
            }
            None => address.to_owned(),
        });
        proposal.set(format!("apis.{name}.module"), module, composition.object.path());
        Some(proposal)
    };
    survey.of_kind(XRD).filter_map(api).collect()
}
