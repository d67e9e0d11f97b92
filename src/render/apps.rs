//! Apps, the user's and the catalog's: their folders, Applications and projects.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::application::{
    Application, CREATE_NAMESPACE, Cluster, Directory, Helm, MANAGEMENT_CLUSTER, SERVER_SIDE_APPLY,
};
use super::output::Output;
use super::project::{
    self, CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CRD, Kind, NAMESPACE, Project, kinds,
};
use super::{Platform, apis};
use crate::catalog::Version;
use crate::catalog::addons::Addon;
use crate::catalog::argocd::{PROJECT_KIND_NAMES_SINCE, may_be_private};
use crate::error::Result;
use crate::pins::override_pin;
use crate::spec::layout::Place;
use crate::spec::{App, AppKind, Environment, Restriction, SyncMode};
use crate::tree;

/// The cluster-scoped kinds that charts commonly ship. Crossplane's are not among them.
const CHART_KINDS: [(&str, &str); 10] = [
    NAMESPACE,
    CRD,
    CLUSTER_ROLE,
    CLUSTER_ROLE_BINDING,
    ("admissionregistration.k8s.io", "*"),
    ("apiregistration.k8s.io", "APIService"),
    ("gateway.networking.k8s.io", "GatewayClass"),
    ("networking.k8s.io", "IngressClass"),
    ("scheduling.k8s.io", "PriorityClass"),
    ("storage.k8s.io", "*"),
];

#[derive(Serialize)]
pub struct Dependency<'a> {
    pub name: &'a str,
    pub repository: &'a str,
    pub version: &'a Version,
}

impl Dependency<'_> {
    /// A chart that only wraps this one, so that its pin and values are plain files in Git.
    pub fn write_chart(&self, name: &str, path: &str, out: &mut Output) -> Result<()> {
        out.file(path, "apps/Chart.yaml", json!({"name": name, "dependency": self}))
    }
}

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    projects(platform, out)?;
    let spec = platform.spec;
    for (name, app) in &spec.apps {
        let folder = AppFolder { platform, name, app, path: platform.layout.app_folder(name) };
        folder.write_shared(out)?;
        if app.platform {
            let place = platform.layout.app(&platform.layout.root(), name);
            let namespace = app.namespace.as_deref().unwrap_or(name);
            folder.application(&place, project::PLATFORM, namespace).write_unlisted(out)?;
        }
        for (environment, settings) in
            spec.environments.iter().filter(|(environment, _)| app.runs_in(environment))
        {
            folder.write_environment(environment, settings, out)?;
        }
    }
    Ok(())
}

/// Renders an add-on under `parent`. Others depend on its CRDs, so removing it leaves it running.
pub fn addon(platform: &Platform, addon: &Addon, parent: &Place, out: &mut Output) -> Result<()> {
    let (name, place) = (addon.name, platform.layout.app(parent, addon.name));
    Dependency { name, repository: addon.charts, version: platform.pins.of(name) }.write_chart(
        name,
        &place.inside("Chart.yaml"),
        out,
    )?;
    let context = json!({"name": name, "chart": name, "values": addon.values, "environment": null});
    out.file(&place.inside("values.yaml"), "apps/values.yaml", context)?;
    Application {
        options: vec![CREATE_NAMESPACE, SERVER_SIDE_APPLY],
        ..Application::new(platform, &place, project::PLATFORM, name).in_wave(0)
    }
    .write(out)
}

fn projects(platform: &Platform, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    let cloud_kinds = || {
        let groups = ["*.upbound.io"].into_iter().chain(apis::groups(spec));
        groups.map(|group| Kind::new(group, "*")).collect()
    };
    let platform_apps = || spec.apps.values().filter(|app| app.platform);
    if spec.secrets.is_some() || !spec.addons.is_empty() || platform_apps().next().is_some() {
        let description = "Apps that run once, on the management cluster";
        Project {
            chart_repos: chart_repos(platform_apps()),
            cluster_kinds: kinds(&CHART_KINDS),
            cloud_kinds: cloud_kinds(),
            ..Project::new(platform, project::PLATFORM, description, vec!["*"])
        }
        .write(out)?;
    }
    for (name, environment) in &spec.environments {
        let apps = || spec.apps.values().filter(|app| app.runs_in(name));
        if apps().next().is_none() {
            continue;
        }
        let (project, namespaces) = (format!("apps-{name}"), format!("*-{name}"));
        Project {
            chart_repos: chart_repos(apps()),
            cluster: cluster(environment, "*"),
            cluster_kinds: cluster_kinds(platform, environment, &namespaces),
            cloud_kinds: cloud_kinds(),
            developers: platform.signed_in(environment),
            developer_actions: &["applications, get", "applications, sync", "logs, get"],
            ..Project::new(platform, &project, format!("The apps of {name}"), vec![&namespaces])
        }
        .write(out)?;
    }
    Ok(())
}

/// The repositories that may need credentials. Public ones are left out, since two branches that both
/// change a project conflict in it.
fn chart_repos<'s>(apps: impl Iterator<Item = &'s App>) -> BTreeSet<&'s str> {
    let urls = apps.filter_map(|app| Some(&*app.chart.as_ref()?.repo));
    // Argo CD knows an OCI repository with or without the scheme, depending on its Secret.
    urls.filter(|url| may_be_private(url))
        .flat_map(|url| [url, url.trim_start_matches("oci://")])
        .collect()
}

/// What an environment's apps may sync outside `namespaces`, which is a pattern.
fn cluster_kinds(platform: &Platform, environment: &Environment, namespaces: &str) -> Vec<Kind> {
    let mut allowed = if platform.spec.restricts(Restriction::Apps) {
        let (group, kind) = NAMESPACE;
        let can_name = platform.pins.argocd_series() >= PROJECT_KIND_NAMES_SINCE;
        vec![Kind { name: can_name.then(|| namespaces.to_owned()), ..Kind::new(group, kind) }]
    } else {
        kinds(&CHART_KINDS)
    };
    let granted = environment.cluster_kinds.iter().map(|granted| granted.group_and_kind());
    allowed.extend(granted.map(|(group, kind)| Kind::new(group, kind)));
    allowed
}

fn cluster<'a>(environment: &'a Environment, for_a_fleet: &'a str) -> Cluster<'a> {
    match (&environment.cluster, &environment.cluster_selector) {
        (Some(name), _) => Cluster::Name(name),
        (None, Some(_)) => Cluster::Server(for_a_fleet),
        (None, None) => MANAGEMENT_CLUSTER,
    }
}

struct AppFolder<'a> {
    platform: &'a Platform<'a>,
    name: &'a str,
    app: &'a App,
    path: String,
}

impl AppFolder<'_> {
    fn file(&self, name: &str) -> String {
        tree::join(&self.path, name)
    }

    fn is_chart(&self) -> bool {
        matches!(self.app.kind, None | Some(AppKind::LocalChart))
    }

    fn write_dependency(&self, held_back_in: Option<&str>, out: &mut Output) -> Result<()> {
        let Some(chart) = &self.app.chart else { return Ok(()) };
        let pin = held_back_in.map_or_else(
            || self.name.to_owned(),
            |environment| override_pin(self.name, environment),
        );
        Dependency {
            name: &chart.name,
            repository: &chart.repo,
            version: self.platform.pins.of(&pin),
        }
        .write_chart(
            self.name,
            &self.platform.layout.chart_file(self.name, held_back_in),
            out,
        )
    }

    fn write_values(&self, environment: Option<&str>, out: &mut Output) -> Result<()> {
        let file = self.file(
            &environment
                .map_or_else(|| "values.yaml".to_owned(), |name| format!("values-{name}.yaml")),
        );
        let chart = self.app.chart.as_ref().map(|chart| &chart.name);
        let context =
            json!({"name": self.name, "chart": chart, "values": null, "environment": environment});
        let write = if chart.is_some() { Output::file } else { Output::seed };
        write(out, &file, "apps/values.yaml", context)
    }

    /// The files that all environments share.
    fn write_shared(&self, out: &mut Output) -> Result<()> {
        let starter = |file: &str, out: &mut Output| {
            let context = json!({"name": self.name, "is_helm_template": self.is_chart()});
            let path = self.file(file);
            out.starter(tree::parent(&path), &path, "apps/configmap.yaml", context)
        };
        match self.app.kind {
            None => self.write_dependency(None, out)?,
            Some(AppKind::LocalChart) => {
                out.seed(
                    &self.file("Chart.yaml"),
                    "apps/Chart.yaml",
                    json!({"name": self.name, "dependency": null}),
                )?;
                starter("templates/configmap.yaml", out)?;
            }
            Some(AppKind::Manifests) => starter("configmap.yaml", out)?,
            Some(AppKind::Kustomize) => {
                let base = if self.app.platform { "" } else { "base" };
                let kustomization = self.file(&tree::join(base, "kustomization.yaml"));
                let context = json!({"resource": "configmap.yaml"});
                out.starter(&self.file(base), &kustomization, "apps/kustomization.yaml", context)?;
                starter(&tree::join(base, "configmap.yaml"), out)?;
            }
        }
        if self.is_chart() { self.write_values(None, out) } else { Ok(()) }
    }

    fn write_environment(
        &self,
        environment: &str,
        settings: &Environment,
        out: &mut Output,
    ) -> Result<()> {
        let is_held_back = self.app.versions.contains_key(environment);
        let is_overlay = self.app.kind == Some(AppKind::Kustomize);
        let folder =
            if is_held_back || is_overlay { self.file(environment) } else { self.path.clone() };
        let place = self.platform.layout.app_in(self.name, environment, folder);
        if is_held_back {
            self.write_dependency(Some(environment), out)?;
        }
        if is_overlay {
            out.seed(
                &place.inside("kustomization.yaml"),
                "apps/kustomization.yaml",
                json!({"resource": "../base"}),
            )?;
        }

        let namespace = format!("{}-{environment}", self.name);
        let mut application = Application {
            cluster: cluster(settings, "{{ .server }}"),
            fleet: settings.cluster_selector.as_ref(),
            ..self.application(&place, &format!("apps-{environment}"), &namespace)
        };
        if let Some(helm) = &mut application.helm {
            self.write_values(Some(environment), out)?;
            helm.files_may_be_missing = application.fleet.is_some();
            let files = [
                is_held_back.then(|| "values.yaml".to_owned()),
                Some(format!("values-{environment}.yaml")),
                application.fleet.map(|_| format!("clusters/{environment}/{{{{ .name }}}}.yaml")),
            ];
            let up = if is_held_back { "../" } else { "" };
            helm.value_files =
                files.into_iter().flatten().map(|file| format!("{up}{file}")).collect();
        }
        application.write_unlisted(out)
    }

    fn application<'p>(
        &'p self,
        place: &'p Place,
        project: &str,
        namespace: &'p str,
    ) -> Application<'p> {
        let sync = self.app.sync;
        let may_hold_crds = self.app.platform || sync == SyncMode::NoPrune;
        Application {
            helm: self.is_chart().then(|| Helm {
                release: self.name,
                value_files: Vec::new(),
                files_may_be_missing: false,
            }),
            directory: (self.app.kind == Some(AppKind::Manifests))
                .then(|| Directory { recurse: Some(true), ..Directory::default() }),
            automated: sync != SyncMode::Manual,
            prune: sync != SyncMode::NoPrune,
            cascades: sync != SyncMode::NoPrune,
            options: [CREATE_NAMESPACE]
                .into_iter()
                .chain(may_hold_crds.then_some(SERVER_SIDE_APPLY))
                .collect(),
            ..Application::new(self.platform, place, project, namespace)
        }
    }
}
