//! Argo CD's install folder: what builds it, and which series it installs.

use itertools::Itertools;

use crate::catalog::{Series, Version, argocd};
use crate::inventory::{App, Inventory, PinKind, is_kustomization};
use crate::tree;

pub struct Install {
    pub folder: String,
    /// The pinned series of Argo CD, where the folder shows it.
    pub series: Option<Series>,
    /// Whether its Application applies it on the server, and leaves the comparing to Argo CD.
    pub is_applied_server_side: bool,
    pub tool: Tool,
}

pub enum Tool {
    Kustomize,
    Helm { release: String, value_files: Vec<String> },
    Plain { stream: String },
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
            let stream = manifests.map(|file| format!("{}\n", file.text)).join("---\n");
            (!stream.is_empty()).then_some(Tool::Plain { stream })?
        };
        Some(Self {
            folder: folder.to_owned(),
            series: series(inventory, folder),
            is_applied_server_side: is_applied_server_side(inventory, folder),
            tool,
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
        let options = comparing.and_then(|it| it.text()).unwrap_or_default();
        app.has_sync_option("ServerSideApply=true") && !options.contains("ServerSideDiff=true")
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
