//! Environments, and the APIs that `add api` would have written.

use indexmap::IndexMap;
use serde_json::json;

use super::proposal::Proposal;
use super::survey::{Survey, Synced, environment_of_values, folder};
use crate::inventory::crossplane::XRD;
use crate::inventory::{App, IN_CLUSTER, Object};
use crate::platform::{Layout, PartId, ProjectId};
use crate::spec::Spec;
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

/// What shows that there is an environment.
struct Evidence<'a> {
    app: &'a App<'a>,
    /// Whether that Application syncs its cloud resources, and not one of its apps.
    is_infrastructure: bool,
}

pub fn environments(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let is_resource =
        |it: &Object| it.is_managed_resource() || survey.inventory.apis.is_composite(it);
    let mut found = IndexMap::new();
    for app in survey.apps.iter().filter(|app| !app.is_generated()) {
        let Some(name) = folder(app).map(tree::file_name) else { continue };
        if app.object.name.strip_prefix("infrastructure-") == Some(name)
            || USUAL_NAMES.contains(&name) && app.objects.iter().any(|it| is_resource(&it.object))
        {
            found.entry(name).or_insert(Evidence { app, is_infrastructure: true });
        }
    }
    for app in &survey.apps {
        if let Some(name) = environment_of_values(app) {
            found.entry(name).or_insert(Evidence { app, is_infrastructure: false });
        }
    }
    found.into_iter().map(|(name, evidence)| environment(survey, spec, name, evidence)).collect()
}

fn environment(survey: &Survey, spec: &Spec, name: &str, evidence: Evidence) -> Proposal {
    let Evidence { app, is_infrastructure } = evidence;
    let key = format!("environments.{name}");
    let mut proposal = Proposal::of(&key, json!({}), app.object.path());
    if is_infrastructure {
        let is_protected = app.is_automated() && !app.prunes();
        proposal.set(format!("{key}.protect"), is_protected.then_some(true), app.object.path());
        proposal.place_app(&Layout::of(spec).place(PartId::Infrastructure(name)), app);
        proposal.join_project(ProjectId::Infrastructure(name), app);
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
    let runs_here = |app: &App| {
        environment_of_values(app) == Some(environment)
            || app.project.as_deref().and_then(|it| it.strip_prefix("apps-")) == Some(environment)
    };
    let Some(app) = survey.apps.iter().find(|app| runs_here(app)) else { return };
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
        let name = definition.app.object.name.strip_prefix("api-")?;
        folder(definition.app).filter(|it| *it == format!("apis/{name}"))?;
        let composition = definition.app.objects.iter().find(|it| it.object.is_composition())?;
        let backend = composition.object.composed().next()?;
        let cloud = backend
            .provider_group()
            .filter(|it| it.config_group.ends_with("upbound.io"))?
            .cloud()?;
        let mut proposal =
            Proposal::of(format!("apis.{name}.cloud"), cloud, composition.object.path());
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
