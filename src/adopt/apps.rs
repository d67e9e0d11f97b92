//! Apps: charts that wrap one dependency, wherever they lie, and folders as `add app` makes them.

use indexmap::IndexMap;
use serde_json::json;

use super::draft::Proposal;
use super::platform::own_project;
use super::survey::{Survey, commonest, folder};
use crate::catalog::argocd;
use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{App, Content, FileNode};
use crate::names::Label;
use crate::platform::PartId;
use crate::spec::layout::{Layout, Place};
use crate::spec::{AppKind, Spec, SyncMode};
use crate::tree;

/// One Application of an app.
#[derive(Clone, Copy)]
struct Instance<'a> {
    app: &'a App<'a>,
    environment: Option<&'a str>,
    /// The folder that it syncs: the app's, or one for its environment within that.
    folder: &'a str,
}

/// The environment that a `values-<env>.yaml` stands for.
pub fn environment_of_values<'a>(app: &'a App<'a>) -> Option<&'a str> {
    let source = app
        .sources
        .iter()
        .find(|source| source.content == Content::Helm && source.folder.is_some())?;
    let environment = |path: &'a str| {
        tree::file_name(path).strip_prefix("values-")?.rsplit_once('.').map(|(name, _)| name)
    };
    source.value_paths.iter().find_map(|path| environment(path.known()?))
}

pub fn apps(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let mut by_folder: IndexMap<&str, Vec<Instance>> = IndexMap::new();
    for instance in survey.apps.iter().filter_map(|app| instance(survey, spec, app)) {
        let is_inner = instance.environment == Some(tree::file_name(instance.folder));
        let instances = by_folder
            .entry(if is_inner { tree::parent(instance.folder) } else { instance.folder })
            .or_default();
        if instances.iter().all(|other| other.environment != instance.environment) {
            instances.push(instance);
        }
    }
    let own_name = |folder: &str, instances: &[Instance]| match instances {
        [Instance { app, environment: None, .. }] => app.object.name.to_owned(),
        _ => tree::file_name(folder).to_owned(),
    };
    let named = by_folder
        .iter()
        .filter(|(folder, instances)| own_name(folder, instances) == tree::file_name(folder));
    let home = commonest(named.map(|(folder, _)| tree::parent(folder)))
        .filter(|it| !it.is_empty())
        .unwrap_or("apps");

    let mut shared = Proposal::default();
    shared.set("layout.apps.path", Some(home).filter(|it| *it != "apps"), home);
    // A project that allows everything suits a new app. Of any other, nothing says so.
    let in_default = |it: &&Instance| it.app.project.as_deref() == Some("default");
    for instance in by_folder.values().flatten().filter(in_default) {
        own_project(
            &mut shared,
            &instance.environment.map_or("platform".to_owned(), |name| format!("apps-{name}")),
            instance.app,
        );
    }
    let apps = by_folder.iter().filter_map(|(folder, instances)| {
        app(survey, spec, &own_name(folder, instances), (home, folder), instances)
    });
    [shared].into_iter().chain(apps).collect()
}

fn instance<'a>(survey: &Survey<'a>, spec: &Spec, app: &'a App<'a>) -> Option<Instance<'a>> {
    let (folder, project) = (folder(app)?, app.project.as_deref().unwrap_or_default());
    let is_platforms = |name: &str| {
        CHARTS.contains(&name)
            || name == argocd::CHART
            || name == EXTERNAL_SECRETS && spec.secrets.is_some()
            || spec.addons.contains(name)
    };
    let is_chart = dependency(survey, folder)
        .and_then(|it| it.text_at("name"))
        .map(|name| !is_platforms(name));
    let is_usual =
        folder.starts_with("apps/") && (project == "platform" || project.starts_with("apps-"));
    let environment = environment_of_values(app)
        .or(project.strip_prefix("apps-"))
        .filter(|it| spec.environments.contains_key(*it));
    let is_fleet = environment.is_some_and(|it| spec.environments[it].cluster_selector.is_some());
    let is_plain = app.children.is_empty() && app.is_generated() == is_fleet;
    (is_plain && is_chart.unwrap_or(is_usual)).then_some(Instance { app, environment, folder })
}

/// The one dependency of the chart in `folder`, if it comes from a repository.
fn dependency<'a>(survey: &Survey<'a>, folder: &str) -> Option<FileNode<'a>> {
    let chart = survey.inventory.files.chart(folder)?;
    let [only] = chart.items_at("dependencies").collect::<Vec<_>>()[..] else { return None };
    Some(only).filter(|it| {
        it.text_at("repository").is_some_and(|url| url.contains("://") && !url.starts_with("file:"))
    })
}

fn app(
    survey: &Survey,
    spec: &Spec,
    name: &str,
    (home, folder): (&str, &str),
    instances: &[Instance],
) -> Option<Proposal> {
    let (layout, first) = (Layout::of(spec), instances.first()?.app);
    let (key, file, mut proposal) =
        (|key: &str| format!("apps.{name}.{key}"), first.object.path(), Proposal::default());
    let content = first.sources.iter().find(|source| source.folder.is_some())?.content;
    match (dependency(survey, folder), content) {
        (Some(chart), _) => {
            let [repo, chart_name, version] =
                ["repository", "name", "version"].map(|key| chart.text_at(key));
            proposal.set(
                key("chart"),
                json!({"repo": repo, "name": chart_name, "version": version}),
                &chart.file.path,
            );
        }
        (None, Content::Helm) => proposal.set(key("kind"), AppKind::LocalChart, file),
        (None, Content::Kustomize) => proposal.set(key("kind"), AppKind::Kustomize, file),
        (None, _) => proposal.set(key("kind"), AppKind::Manifests, file),
    }
    let sync = if first.is_automated() {
        (!first.prunes()).then_some(SyncMode::NoPrune)
    } else {
        Some(SyncMode::Manual)
    };
    proposal.set(key("sync"), sync, file);

    let usual = Place { path: tree::join(home, name), ..layout.place(PartId::App(name)) };
    if let [Instance { environment: None, .. }] = instances {
        proposal.set(key("platform"), true, file);
        proposal.set(
            key("namespace"),
            first.destination.namespace.as_deref().filter(|it| *it != name),
            file,
        );
        proposal.place_app(name, &usual, first);
        return Some(proposal);
    }
    proposal.set(format!("layout.{name}.path"), Some(folder).filter(|it| *it != usual.path), file);
    let environments = place_instances(survey, spec, &mut proposal, (name, folder), instances);
    let is_everywhere = environments.len() == spec.environments.len();
    proposal.set(key("environments"), (!is_everywhere).then_some(environments), file);
    Some(proposal)
}

/// Records each Application of an app and the version that it holds back. Returns their environments.
fn place_instances<'s>(
    survey: &Survey,
    spec: &'s Spec,
    proposal: &mut Proposal,
    (name, folder): (&str, &str),
    instances: &[Instance],
) -> Vec<&'s Label> {
    let mut environments = Vec::new();
    for environment in spec.environments.keys() {
        let Some(instance) = instances.iter().find(|it| it.environment == Some(environment)) else {
            continue;
        };
        environments.push(environment);
        let usual = Place {
            path: instance.folder.to_owned(),
            ..Layout::of(spec).place(PartId::AppIn { app: name, environment })
        };
        proposal.place_app(&format!("{name}-{environment}"), &usual, instance.app);
        if let Some(held_back) =
            dependency(survey, instance.folder).filter(|_| instance.folder != folder)
        {
            proposal.copy(format!("apps.{name}.versions.{environment}"), held_back, "version");
        }
    }
    environments
}
