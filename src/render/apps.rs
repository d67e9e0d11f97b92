//! The spec's apps: their folders, and an Application for each place that they run in.

use serde_json::json;

use super::Pinned;
use super::application::{
    Application, CREATE_NAMESPACE, Cluster, Directory, Helm, SERVER_SIDE_APPLY,
};
use super::output::Output;
use crate::error::Result;
use crate::pins::override_pin;
use crate::platform::{Part, PartId, ProjectId};
use crate::spec::{App, AppKind, SyncMode};
use crate::tree;

/// The files that all environments share, and the Application of an app that is installed once.
pub fn shared(platform: &Pinned, part: &Part, name: &str, out: &mut Output) -> Result<()> {
    let folder = AppFolder::of(platform, name);
    folder.write_shared(out)?;
    if !folder.app.platform {
        return Ok(());
    }
    let namespace = folder.app.namespace.as_deref().unwrap_or(name);
    folder.application(part, ProjectId::Platform, namespace).write(out)
}

pub fn instance(
    platform: &Pinned,
    part: &Part,
    app: &str,
    environment: &str,
    out: &mut Output,
) -> Result<()> {
    AppFolder::of(platform, app).write_environment(part, environment, out)
}

struct AppFolder<'a> {
    platform: &'a Pinned<'a>,
    name: &'a str,
    app: &'a App,
    path: String,
}

impl<'a> AppFolder<'a> {
    fn of(platform: &'a Pinned, name: &'a str) -> Self {
        let path = platform.layout.place(PartId::App(name)).path;
        Self { platform, name, app: &platform.spec.apps[name], path }
    }

    fn file(&self, name: &str) -> String {
        tree::join(&self.path, name)
    }

    fn is_chart(&self) -> bool {
        matches!(self.app.kind, None | Some(AppKind::LocalChart))
    }

    fn write_dependency(&self, overridden_in: Option<&str>, out: &mut Output) -> Result<()> {
        let Some(chart) = &self.app.chart else { return Ok(()) };
        let pin = overridden_in.map_or_else(
            || self.name.to_owned(),
            |environment| override_pin(self.name, environment),
        );
        let path = self.platform.layout.chart_file(self.name, overridden_in);
        out.wrapper_chart(&path, self.name, &chart.name, &chart.repo, self.platform.pins.of(&pin))
    }

    fn write_values(&self, environment: Option<&str>, out: &mut Output) -> Result<()> {
        let file = self.file(
            &environment
                .map_or_else(|| "values.yaml".to_owned(), |name| format!("values-{name}.yaml")),
        );
        let chart = self.app.chart.as_ref().map(|chart| &chart.name);
        let context =
            json!({"name": self.name, "chart": chart, "values": null, "environment": environment});
        let write = if chart.is_some() { Output::file } else { Output::write_once };
        write(out, &file, "apps/values.yaml", context)
    }

    /// The files that all environments share.
    fn write_shared(&self, out: &mut Output) -> Result<()> {
        let first_manifest = |file: &str, out: &mut Output| {
            let context = json!({"name": self.name, "is_helm_template": self.is_chart()});
            let path = self.file(file);
            out.write_once_unless(tree::parent(&path), &path, "apps/configmap.yaml", context)
        };
        match self.app.kind {
            None => self.write_dependency(None, out)?,
            Some(AppKind::LocalChart) => {
                out.write_once(
                    &self.file("Chart.yaml"),
                    "apps/Chart.yaml",
                    json!({"name": self.name, "dependency": null}),
                )?;
                first_manifest("templates/configmap.yaml", out)?;
            }
            Some(AppKind::Manifests) => first_manifest("configmap.yaml", out)?,
            Some(AppKind::Kustomize) => {
                let base = if self.app.platform { "" } else { "base" };
                let kustomization = self.file(&tree::join(base, "kustomization.yaml"));
                let context = json!({"resource": "configmap.yaml"});
                out.write_once_unless(
                    &self.file(base),
                    &kustomization,
                    "apps/kustomization.yaml",
                    context,
                )?;
                first_manifest(&tree::join(base, "configmap.yaml"), out)?;
            }
        }
        if self.is_chart() { self.write_values(None, out) } else { Ok(()) }
    }

    fn write_environment(&self, part: &Part, environment: &str, out: &mut Output) -> Result<()> {
        let (place, settings) = (&part.place, &self.platform.spec.environments[environment]);
        let is_overridden = self.app.versions.contains_key(environment);
        let is_overlay = self.app.kind == Some(AppKind::Kustomize);
        if is_overridden {
            self.write_dependency(Some(environment), out)?;
        }
        if is_overlay {
            out.write_once(
                &place.inside("kustomization.yaml"),
                "apps/kustomization.yaml",
                json!({"resource": "../base"}),
            )?;
        }

        let namespace = format!("{}-{environment}", self.name);
        let mut application = Application {
            cluster: Cluster::of(settings, "{{ .server }}"),
            fleet: settings.cluster_selector.as_ref(),
            ..self.application(part, ProjectId::Apps(environment), &namespace)
        };
        if let Some(helm) = &mut application.helm {
            self.write_values(Some(environment), out)?;
            helm.files_may_be_missing = application.fleet.is_some();
            let files = [
                is_overridden.then(|| "values.yaml".to_owned()),
                Some(format!("values-{environment}.yaml")),
                application.fleet.map(|_| format!("clusters/{environment}/{{{{ .name }}}}.yaml")),
            ];
            let up = if is_overridden { "../" } else { "" };
            helm.value_files =
                files.into_iter().flatten().map(|file| format!("{up}{file}")).collect();
        }
        application.write(out)
    }

    fn application<'p>(
        &'p self,
        part: &'p Part,
        project: ProjectId,
        namespace: &'p str,
    ) -> Application<'p> {
        let sync = self.app.sync;
        let may_have_crds = self.app.platform || sync == SyncMode::NoPrune;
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
                .chain(may_have_crds.then_some(SERVER_SIDE_APPLY))
                .collect(),
            ..Application::new(self.platform, part, project, namespace)
        }
    }
}
