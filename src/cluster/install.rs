//! Argo CD's install folder, and the manifests that it gives.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Platform;
use crate::catalog::{Series, Version, argocd};
use crate::error::{Error, Result};
use crate::inventory::{App, Inventory, PinKind, is_kustomization};
use crate::process::Call;
use crate::{tree, yaml};

pub struct Install {
    pub folder: String,
    /// The pinned series of Argo CD, where the folder shows it.
    pub series: Option<Series>,
    /// Whether its Application applies it on the server, and leaves the comparing to Argo CD.
    pub is_applied_server_side: bool,
    tool: Tool,
}

enum Tool {
    Kustomize,
    Helm { release: String, value_files: Vec<String> },
    Plain { stream: String },
}

/// What an install gives.
pub struct Manifests {
    pub text: String,
    /// The content of `argocd-cm`.
    pub settings: BTreeMap<String, String>,
    /// Whether an object names a namespace other than Argo CD's.
    pub has_other_namespaces: bool,
}

impl Install {
    /// `None` if the folder has nothing to apply, as in some adopted repositories.
    pub fn find(inventory: &Inventory, folder: &str) -> Option<Self> {
        let files = || inventory.files.under(folder).filter(|file| file.folder() == folder);
        let tool = if files().any(|file| is_kustomization(&file.path)) {
            Tool::Kustomize
        } else if inventory.files.chart(folder).is_some() {
            helm(inventory, folder)
        } else {
            let manifests = files().filter(|file| tree::is_yaml(&file.path));
            let stream = manifests
                .map(|file| format!("{}\n", file.text))
                .reduce(|all, next| all + "---\n" + &next)?;
            Tool::Plain { stream }
        };
        Some(Self {
            folder: folder.to_owned(),
            series: series(inventory, folder),
            is_applied_server_side: is_applied_server_side(inventory, folder),
            tool,
        })
    }

    /// The commands that make the manifests. The last one prints them.
    pub fn calls(&self, platform: &Platform, kubernetes: Option<&Version>) -> Vec<Call> {
        let folder = platform.path(&self.folder);
        match &self.tool {
            Tool::Kustomize => vec![Call::new("kubectl").args(["kustomize", &folder])],
            Tool::Plain { .. } => Vec::new(),
            Tool::Helm { release, value_files } => {
                let template = Call::new("helm")
                    .args(["template", release, &folder, "--include-crds", "--skip-tests"])
                    .args([format!("--namespace={}", platform.namespace())])
                    .args(value_files.iter().map(|it| format!("--values={}", platform.path(it))))
                    .args(kubernetes.map(|version| format!("--kube-version={version}")));
                vec![Call::new("helm").args(["dependency", "update", &folder]), template]
            }
        }
    }

    pub fn build(&self, platform: &Platform, kubernetes: &Version) -> Result<Manifests> {
        let mut text =
            if let Tool::Plain { stream } = &self.tool { stream.clone() } else { String::new() };
        for call in self.calls(platform, Some(kubernetes)) {
            text = call.run().map_err(|error| match error.hint {
                Some(_) => error,
                None => {
                    error.hint(format!("see that this machine reaches what {} names", self.folder))
                }
            })?;
        }
        Manifests::read(text, platform.namespace()).map_err(|cause| {
            Error::input(format!("{} gives what is not a manifest: {cause}", self.folder))
                .hint("see that every document in it is a Kubernetes object")
        })
    }
}

/// With the release name and the values of the Application that is going to manage the chart.
fn helm(inventory: &Inventory, folder: &str) -> Tool {
    let release_of = |app: &App| {
        let source = app.sources.iter().find(|it| it.folder.as_deref() == Some(folder))?;
        let release = source.node.text_at("helm.releaseName").unwrap_or(&app.name).to_owned();
        let files = source.value_files.iter().map(|file| file.path.clone());
        let value_files = files.filter(|path| *path != tree::join(folder, "values.yaml")).collect();
        Some(Tool::Helm { release, value_files })
    };
    let usual = Tool::Helm { release: "argocd".to_owned(), value_files: Vec::new() };
    inventory.apps.iter().find_map(release_of).unwrap_or(usual)
}

fn is_applied_server_side(inventory: &Inventory, folder: &str) -> bool {
    let syncs_it = |app: &&App| app.sources.iter().any(|it| it.folder.as_deref() == Some(folder));
    inventory.apps.iter().filter(syncs_it).any(|app| {
        let comparing = app.object.annotation("argocd.argoproj.io/compare-options");
        app.has_sync_option("ServerSideApply=true")
            && !comparing
                .and_then(|it| it.text())
                .is_some_and(|it| it.contains("ServerSideDiff=true"))
    })
}

fn series(inventory: &Inventory, folder: &str) -> Option<Series> {
    let pin = (inventory.pins.iter())
        .find(|pin| pin.name == argocd::CHART && pin.node.file.folder() == folder)?;
    let version = Version::new(pin.version);
    // A moving tag says nothing.
    version.numbers().nth(1)?;
    Some(match pin.kind {
        PinKind::RemoteBase | PinKind::RemoteFile => version.series(),
        _ => argocd::series_of_chart(&version),
    })
}

impl Manifests {
    fn read(text: String, namespace: &str) -> Result<Self, String> {
        let (mut settings, mut has_other_namespaces) = (BTreeMap::new(), false);
        for document in yaml::parse(&text).map_err(|error| error.message)? {
            let manifest: Manifest = yaml::deserialize(&document).map_err(|it| it.to_string())?;
            let Manifest { kind, metadata, data } = manifest;
            has_other_namespaces |= metadata.namespace.is_some_and(|named| named != namespace);
            if kind == "ConfigMap" && metadata.name == "argocd-cm" {
                settings = data;
            }
        }
        Ok(Self { text, settings, has_other_namespaces })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    kind: String,
    metadata: Metadata,
    data: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    name: String,
    namespace: Option<String>,
}
