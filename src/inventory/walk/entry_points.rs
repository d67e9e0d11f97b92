//! Where a walk starts: at what someone has to apply by hand, since no Application syncs it.
//!
//! That is a written Application, or a kustomization or a chart that gives some. One that another
//! may yet reach waits for its turn, so that it is rendered with the settings that it really gets.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::json;

use super::Walk;
use crate::expand::tools::Tool;
use crate::inventory::app::written_sources;
use crate::inventory::{
    ARGO_GROUP, App, Cause, Derivation, File, IN_CLUSTER_SERVER, Object, Obstacle, Origin,
};
use crate::{tree, yaml};

/// How many values files a chart is tried with.
const MAX_TRIALS: usize = 16;

#[derive(Default)]
pub(super) struct EntryPoints<'a> {
    /// The manifests that are applied as they are written.
    plain: Vec<Object<'a>>,
    /// The kustomizations and the charts that have not been tried.
    folders: Vec<Folder<'a>>,
    /// The manifests within those, which count as written only if no tool has rendered them.
    inputs: Vec<Object<'a>>,
    /// The folders that written Applications name.
    named: HashSet<String>,
}

struct Folder<'a> {
    /// Its kustomization, or its `Chart.yaml`.
    file: &'a File,
    tool: Tool,
    has_applications: bool,
}

impl<'a> Walk<'a, '_> {
    pub(super) fn entry_points(&self, written: &[Object<'a>]) -> EntryPoints<'a> {
        let argo = written.iter().filter(|object| object.group == ARGO_GROUP).copied();
        if self.tools.is_none() {
            return EntryPoints { plain: argo.collect(), ..EntryPoints::default() };
        }
        let built = self.builds.values().flat_map(|build| &build.objects);
        let built: HashSet<usize> = built.map(|managed| managed.object.id).collect();
        let is_input = |it: &Object| built.contains(&it.id) || self.files.is_in_chart(it.path());
        let (inputs, plain): (Vec<_>, Vec<_>) = argo.partition(is_input);
        let sources = inputs.iter().chain(&plain).flat_map(|it| written_sources(it.root));
        let named = sources.filter_map(|source| self.origin.local_path(source.text_at("path")?));
        let named = named.collect();
        EntryPoints { folders: self.outermost_folders(), named, plain, inputs }
    }

    /// The kustomizations that are no other's base, and the charts that may give Applications.
    fn outermost_folders(&self) -> Vec<Folder<'a>> {
        let bases: HashSet<&str> = self.builds.values().flat_map(|it| it.bases.clone()).collect();
        let folder =
            |file: &'a File| match self.builds.get(file.folder()) {
                Some(build) if std::ptr::eq(build.inputs[0], file) => {
                    let is_component = file.root()?.text_at("kind") == Some("Component");
                    let has_applications =
                        build.objects.iter().any(|it| it.object.is_application());
                    (!is_component
                        && !bases.contains(file.folder())
                        && !self.files.is_in_chart(&file.path))
                    .then_some(Folder { file, tool: Tool::Kustomize, has_applications })
                }
                _ => {
                    let is_chart = file.name() == "Chart.yaml" && !self.is_subchart(file.folder());
                    (is_chart && self.templates_mention(file, "kind: Application"))
                        .then_some(Folder { file, tool: Tool::Helm, has_applications: true })
                }
            };
        self.files.iter().filter_map(folder).collect()
    }

    fn is_subchart(&self, folder: &str) -> bool {
        tree::folders_of(folder).chain([""]).any(|outer| {
            tree::is_within(folder, &tree::join(outer, "charts"))
                && self.files.chart(outer).is_some()
        })
    }

    /// Whether a line of the chart's templates or its subcharts' ends with `text`, or with `Set` more.
    fn templates_mention(&self, chart: &File, text: &str) -> bool {
        let files = ["templates", "charts"].map(|name| tree::join(chart.folder(), name));
        let files = files.iter().flat_map(|folder| tree::under(&self.files.tree, folder));
        files.filter_map(|(_, content)| str::from_utf8(content).ok()).any(|template| {
            let ends =
                template.match_indices(text).map(|(start, _)| &template[start + text.len()..]);
            let mut ends = ends.map(|rest| rest.strip_prefix("Set").unwrap_or(rest));
            ends.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
        })
    }

    /// The next objects to look for Applications in. `None` once nothing is left.
    pub(super) fn enter(
        &mut self,
        points: &mut EntryPoints<'a>,
        apps: &mut Vec<App<'a>>,
    ) -> Option<Vec<Object<'a>>> {
        if !points.plain.is_empty() {
            return Some(std::mem::take(&mut points.plain));
        }
        let is_reached = |it: &Folder| match it.tool {
            Tool::Helm => self.rendered_folders.contains(it.file.folder()),
            Tool::Kustomize => self.attempted_files.contains(&it.file.path),
        };
        points.folders.retain(|folder| !is_reached(folder));
        let turn = |folder: &Folder| {
            let path = self.origin.repository_path(folder.file.folder());
            let mut charts = points.folders.iter().filter(|other| other.tool == Tool::Helm);
            let may_be_reached = points.named.contains(folder.file.folder())
                || charts.any(|other| {
                    !std::ptr::eq(other, folder) && self.templates_mention(other.file, &path)
                });
            (!folder.has_applications, folder.has_applications && may_be_reached)
        };
        let turns = points.folders.iter().map(turn).collect_vec();
        if let Some(&now) = turns.iter().min() {
            let mut turns = turns.into_iter();
            let due = points.folders.extract_if(.., |_| turns.next() == Some(now)).collect_vec();
            return Some(self.try_folders(&due, apps));
        }
        points.inputs.retain(|object| !self.superseded.contains(&object.id));
        Some(std::mem::take(&mut points.inputs)).filter(|inputs| !inputs.is_empty())
    }

    fn try_folders(&mut self, folders: &[Folder<'a>], apps: &mut Vec<App<'a>>) -> Vec<Object<'a>> {
        let has_kustomize = || self.tools.is_some_and(|tools| tools.has(Tool::Kustomize));
        let folders =
            folders.iter().filter(|it| it.tool == Tool::Helm || has_kustomize()).collect_vec();
        let mut trials =
            folders.into_iter().flat_map(|folder| self.trials_of(folder)).collect_vec();
        self.follow_all(&mut trials);
        let mut found = Vec::new();
        for trial in trials {
            let own = self.synced_by_own_application(&trial);
            let is_chart = trial.manifest.file.is_guess();
            let objects = trial.objects.iter().map(|managed| managed.object).collect_vec();
            match own {
                Some(objects) => found.extend(objects),
                None if !is_chart => {
                    self.applied_by_hand.extend(&objects);
                    found.extend(objects);
                }
                None if objects.iter().any(|object| object.root.file.is_derived()) => {
                    let how = trial.manifest.file.derivation().map_or("", |it| &it.label);
                    let cause = format!("no Application syncs this chart, so it was {how}");
                    let remedy = "commit the Application that installs it";
                    self.cannot_see(trial.manifest, Obstacle::Chart, cause, remedy);
                    found.extend(objects);
                    apps.push(trial);
                }
                None => {}
            }
        }
        found
    }

    /// If the folder gives an Application that syncs the folder, what that one renders is the truth.
    fn synced_by_own_application(&mut self, trial: &App<'a>) -> Option<Vec<Object<'a>>> {
        let folder = trial.sources.first()?.folder.as_deref()?;
        let syncs_folder = |object: &Object| {
            let paths =
                written_sources(object.root).into_iter().filter_map(|it| it.text_at("path"));
            object.is(ARGO_GROUP, "Application")
                && paths.filter_map(|path| self.origin.local_path(path)).any(|it| it == folder)
        };
        let own = trial.objects.iter().map(|managed| managed.object).find(syncs_folder)?;
        let mut probe = self.read_apps(&[own]);
        self.follow_all(&mut probe);
        let objects = probe.first()?.objects.iter().map(|managed| managed.object);
        let itself = objects.filter(|it| it.is_application() && it.name == own.name).collect_vec();
        Some(itself).filter(|itself| !itself.is_empty())
    }

    /// An Application for each way in which the folder may be applied. None of them exists.
    fn trials_of(&mut self, Folder { file, tool, .. }: &Folder<'a>) -> Vec<App<'a>> {
        let folder = file.folder();
        let chart = file.root().and_then(|root| root.text_at("name")).unwrap_or("chart");
        let environments = if *tool == Tool::Helm { self.values_files(folder) } else { Vec::new() };
        let defaults = environments.is_empty().then_some(None);
        let trial = |values: Option<String>| {
            let label = match (tool, &values) {
                (Tool::Kustomize, _) => format!("built from `{}`", file.path),
                (Tool::Helm, Some(values)) => format!("rendered with {values}"),
                (Tool::Helm, None) => "rendered with its default values".to_owned(),
            };
            let path = self.origin.repository_path(folder);
            let mut source = json!({"repoURL": Origin::OWN_URL, "path": format!("./{path}")});
            if *tool == Tool::Helm {
                source["helm"] =
                    json!({"releaseName": chart, "valueFiles": Vec::from_iter(&values)});
            }
            let manifest = json!({
                "apiVersion": "argoproj.io/v1alpha1",
                "kind": "Application",
                "metadata": {"name": tree::join(folder, values.as_deref().unwrap_or_default())},
                "spec": {
                    "source": source,
                    "destination": {"server": IN_CLUSTER_SERVER, "namespace": "argocd"},
                },
            });
            let causes = vec![Cause::occasion(file)];
            let derivation =
                Derivation { label, causes, is_guess: *tool == Tool::Helm, is_foreign: true };
            self.files.derive(yaml::block(&manifest) + "\n", derivation).root()
        };
        let roots =
            environments.into_iter().map(Some).chain(defaults).filter_map(trial).collect_vec();
        let objects = roots.into_iter().filter_map(|root| self.read_object(root)).collect_vec();
        self.read_apps(&objects).into_iter().map(|app| App { is_assumed: true, ..app }).collect()
    }

    /// The files that look like a chart's values for one environment, by their path in the chart.
    fn values_files(&self, chart: &str) -> Vec<String> {
        let paths = self.files.under(chart).map(|file| tree::relative(chart, &file.path));
        let is_values = |path: &String| {
            let top = path.split('/').next().unwrap_or_default();
            tree::is_yaml(path) && top.contains("values") && path != "values.yaml"
        };
        paths.filter(is_values).take(MAX_TRIALS).collect()
    }
}
