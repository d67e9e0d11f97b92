//! Improvements to Argo CD's own install.

use super::editor::Editor;
use crate::catalog::argocd::DEFAULT_EXCLUSIONS_SINCE;
use crate::error::Result;
use crate::platform::{PartId, ProjectId};
use crate::spec::Install;
use crate::tree;
use crate::yaml::edit::Fragment;
use crate::yaml::{Node, Route};

const APPLICATION_HEALTH: &str = "resource.customizations.health.argoproj.io_Application";
const CUSTOMIZATIONS: &str = "resource.customizations";
const TRACKING: &str = "application.resourceTrackingMethod";
const EXCLUSIONS: &str = "resource.exclusions";

/// The file with argocd-cm's keys, and the way to them.
struct Settings {
    path: String,
    route: Route,
}

impl Editor<'_> {
    /// The file that installs Argo CD, if the repository has it.
    fn installer(&self) -> Option<String> {
        let name = match self.spec.argocd.install {
            Install::Helm => "Chart.yaml",
            Install::Kustomize => "kustomization.yaml",
        };
        Some(self.layout.place(PartId::ArgoCd).inside(name)).filter(|path| self.has(path))
    }

    fn settings(&self) -> Settings {
        let (path, route) = match self.spec.argocd.install {
            Install::Helm => {
                (self.layout.place(PartId::ArgoCd).inside("values.yaml"), "argo-cd.configs.cm")
            }
            Install::Kustomize => (self.layout.argocd_cm(), "data"),
        };
        Settings { path, route: Route::dotted(route) }
    }

    fn setting(&self, key: &str) -> Option<String> {
        let Settings { path, route } = self.settings();
        self.pair(&path)?.user.follow(&route.key(key).0)?.text().map(str::to_owned)
    }

    fn copy_setting(&mut self, key: &str) -> Result<()> {
        let Some(installer) = self.installer() else { return Ok(()) };
        let Settings { path, route } = self.settings();
        if let Some(pair) = self.pair(&path) {
            return self.copy_value(&pair, &route.key(key));
        }
        if self.has(&path) {
            return Err(self.failure(&path, "Argo CD's settings cannot be read from it"));
        }
        // With no settings at all there is nothing to keep, so the whole file comes.
        self.copy_file(&path);
        if self.spec.argocd.install == Install::Kustomize && self.has(&path) {
            let pair = self
                .pair(&installer)
                .ok_or_else(|| self.failure(&installer, "it is no Kustomization"))?;
            let patch = Fragment::of_data(&serde_json::json!({"path": tree::file_name(&path)}));
            self.push(&pair, &Route::dotted("patches"), &patch)?;
        }
        Ok(())
    }
}

pub fn health_checks(editor: &mut Editor) -> Result<()> {
    let customizations = editor.setting(CUSTOMIZATIONS);
    let in_one_key =
        customizations.as_ref().is_some_and(|text| text.contains("argoproj.io/Application:"));
    if !in_one_key && editor.setting(APPLICATION_HEALTH).is_none() {
        editor.copy_setting(APPLICATION_HEALTH)?;
    }
    if editor.setting(CUSTOMIZATIONS).is_none() {
        editor.copy_setting(CUSTOMIZATIONS)?;
    }
    Ok(())
}

pub fn tracking(editor: &mut Editor) -> Result<()> {
    // The release that began to ship exclusions also made this the default.
    let is_default = editor.plan.pins.argocd_series() >= DEFAULT_EXCLUSIONS_SINCE;
    let is_by_label = editor.setting(TRACKING).map_or(!is_default, |method| method == "label");
    if is_by_label { editor.copy_setting(TRACKING) } else { Ok(()) }
}

pub fn exclusions(editor: &mut Editor) -> Result<()> {
    if editor.setting(EXCLUSIONS).is_none() { editor.copy_setting(EXCLUSIONS) } else { Ok(()) }
}

pub fn self_management(editor: &mut Editor) -> Result<()> {
    let application = editor.layout.place(PartId::ArgoCd).file;
    if editor.installer().is_some()
        && editor.has(&editor.layout.place(PartId::Root).file)
        && !editor.has(&application)
    {
        editor.copy_file(&application);
        editor.copy_file(&editor.layout.place(PartId::Project(ProjectId::ArgoCd)).file);
    }
    Ok(())
}

pub fn server_side_apply(editor: &mut Editor) -> Result<()> {
    const OPTION: &str = "ServerSideApply=true";
    let has_option = |node: &Node| {
        node.items_at("spec.syncPolicy.syncOptions").iter().any(|it| it.text() == Some(OPTION))
    };
    let route = Route::dotted("spec.syncPolicy.syncOptions");
    for pair in editor.pairs(&editor.layout.place(PartId::ArgoCd).file) {
        if has_option(&pair.rendered) && !has_option(&pair.user) {
            editor.push(&pair, &route, &Fragment::of_data(&OPTION.into()))?;
        }
    }
    Ok(())
}
