//! Apps: charts that wrap one dependency, wherever they lie, and folders as `add app` makes them.

use indexmap::IndexMap;
use serde_json::json;

use super::proposal::Proposal;
use super::survey::{Survey, commonest, environment_of_values, folder};
use crate::catalog::argocd;
use crate::catalog::kinds::EXTERNAL_SECRETS;
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{App, Content, FileNode};
use crate::platform::{Layout, PartId, Place, ProjectId};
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

/// The Applications that sync one folder: one for each environment, or one in all.
struct FoundApp<'a> {
    folder: &'a str,
    instances: Vec<Instance<'a>>,
}

impl<'a> FoundApp<'a> {
    /// The Application of a platform app, which is installed once.
    fn single(&self) -> Option<&'a App<'a>> {
        let [Instance { app, environment: None, .. }] = self.instances[..] else { return None };
        Some(app)
    }

    fn name(&self) -> &'a str {
        self.single().map_or(tree::file_name(self.folder), |app| app.object.name)
    }
}

pub fn apps(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let mut found = IndexMap::new();
    for instance in survey.apps.iter().filter_map(|app| instance(survey, spec, app)) {
        let is_inner = instance.environment == Some(tree::file_name(instance.folder));
        let folder = if is_inner { tree::parent(instance.folder) } else { instance.folder };
        let app = found.entry(folder).or_insert(FoundApp { folder, instances: Vec::new() });
        if app.instances.iter().all(|other| other.environment != instance.environment) {
            app.instances.push(instance);
        }
    }
    let named_as_folder = found.values().filter(|app| app.name() == tree::file_name(app.folder));
    let apps_folder = commonest(named_as_folder.map(|app| tree::parent(app.folder)));
    let apps_folder = apps_folder.filter(|it| !it.is_empty()).unwrap_or("apps");

    let mut shared =
        Proposal::of("layout.apps.path", Some(apps_folder).filter(|it| *it != "apps"), apps_folder);
    for Instance { app, environment, .. } in found.values().flat_map(|app| &app.instances) {
        // The project `default` allows everything. Another may not allow a new app.
        if app.project.as_deref() == Some("default") {
            shared.join_project(environment.map_or(ProjectId::Platform, ProjectId::Apps), app);
        }
    }
    let apps = found.values().filter_map(|found| app(survey, spec, found, apps_folder));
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

fn app(survey: &Survey, spec: &Spec, found: &FoundApp, apps_folder: &str) -> Option<Proposal> {
    let (name, first) = (found.name(), found.instances.first()?.app);
    let file = first.object.path();
    let key = |key: &str| format!("apps.{name}.{key}");
    let content = first.sources.iter().find(|source| source.folder.is_some())?.content;
    let mut proposal = match (dependency(survey, found.folder), content) {
        (Some(chart), _) => {
            let [repo, name, version] =
                ["repository", "name", "version"].map(|it| chart.text_at(it));
            let value = json!({"repo": repo, "name": name, "version": version});
            Proposal::of(key("chart"), value, &chart.file.path)
        }
        (None, Content::Helm) => Proposal::of(key("kind"), AppKind::LocalChart, file),
        (None, Content::Kustomize) => Proposal::of(key("kind"), AppKind::Kustomize, file),
        (None, _) => Proposal::of(key("kind"), AppKind::Manifests, file),
    };
    if !first.is_automated() {
        proposal.set(key("sync"), SyncMode::Manual, file);
    } else if !first.prunes() {
        proposal.set(key("sync"), SyncMode::NoPrune, file);
    }

    let layout = Layout::of(spec);
    let usual = Place { path: tree::join(apps_folder, name), ..layout.place(PartId::App(name)) };
    if found.single().is_some() {
        let namespace = first.destination.namespace.as_deref().filter(|it| *it != name);
        proposal.set(key("platform"), true, file);
        proposal.set(key("namespace"), namespace, file);
        proposal.place_app(&usual, first);
        return Some(proposal);
    }
    proposal.set(
        format!("layout.{name}.path"),
        Some(found.folder).filter(|it| *it != usual.path),
        file,
    );
    let mut environments = Vec::new();
    for environment in spec.environments.keys() {
        let instance = found.instances.iter().find(|it| it.environment == Some(environment));
        let Some(&Instance { app, folder, .. }) = instance else { continue };
        environments.push(environment);
        let usual = layout.place(PartId::AppIn { app: name, environment });
        proposal.place_app(&Place { path: folder.to_owned(), ..usual }, app);
        // A chart in the environment's own folder overrides the app's version.
        if let Some(chart) = dependency(survey, folder).filter(|_| folder != found.folder) {
            proposal.copy(key(&format!("versions.{environment}")), chart, "version");
        }
    }
    let is_everywhere = environments.len() == spec.environments.len();
    proposal.set(key("environments"), (!is_everywhere).then_some(environments), file);
    Some(proposal)
}
