//! Improvements to Argo CD's own install.

use super::bench::{Bench, Pair};
use crate::catalog::argocd::DEFAULT_EXCLUSIONS_SINCE;
use crate::error::Result;
use crate::spec::Install;
use crate::tree;
use crate::yaml::edit::Fragment;
use crate::yaml::{Node, Route};

const APPLICATION_HEALTH: &str = "resource.customizations.health.argoproj.io_Application";
const CUSTOMIZATIONS: &str = "resource.customizations";
const TRACKING: &str = "application.resourceTrackingMethod";
const EXCLUSIONS: &str = "resource.exclusions";

impl Bench<'_> {
    /// The file that installs Argo CD, if the repository has it.
    fn installer(&self) -> Option<String> {
        let name = if self.spec.argocd.install == Install::Helm {
            "Chart.yaml"
        } else {
            "kustomization.yaml"
        };
        Some(self.layout.argocd().inside(name)).filter(|path| self.has(path))
    }

    /// The document with argocd-cm's keys, and the way to them.
    fn settings(&self) -> (Option<Pair>, String, Route) {
        let (path, route) = match self.spec.argocd.install {
            Install::Helm => (self.layout.argocd().inside("values.yaml"), "argo-cd.configs.cm"),
            Install::Kustomize => (self.layout.argocd_cm(), "data"),
        };
        (self.pair(&path), path, Route::dotted(route))
    }

    fn setting(&self, key: &str) -> Option<String> {
        let (pair, _, route) = self.settings();
        pair?.held.follow(&route.key(key).0)?.text().map(str::to_owned)
    }

    fn take_setting(&mut self, key: &str) -> Result<()> {
        let Some(installer) = self.installer() else { return Ok(()) };
        let (pair, path, route) = self.settings();
        if let Some(pair) = pair {
            return self.graft(&pair, &route.key(key));
        }
        if self.has(&path) {
            return Err(self.failure(&path, "Argo CD's settings cannot be read from it"));
        }
        // With no settings at all there is nothing to keep, so the whole file comes.
        self.supply(&path);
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

pub fn health_checks(bench: &mut Bench) -> Result<()> {
    let customizations = bench.setting(CUSTOMIZATIONS);
    let in_one_key =
        customizations.as_ref().is_some_and(|text| text.contains("argoproj.io/Application:"));
    if !in_one_key && bench.setting(APPLICATION_HEALTH).is_none() {
        bench.take_setting(APPLICATION_HEALTH)?;
    }
    if bench.setting(CUSTOMIZATIONS).is_none() {
        bench.take_setting(CUSTOMIZATIONS)?;
    }
    Ok(())
}

pub fn tracking(bench: &mut Bench) -> Result<()> {
    // The release that began to ship exclusions also made this the default.
    let is_default = bench.plan.pins.argocd_series() >= DEFAULT_EXCLUSIONS_SINCE;
    let is_by_label = bench.setting(TRACKING).map_or(!is_default, |method| method == "label");
    if is_by_label { bench.take_setting(TRACKING) } else { Ok(()) }
}

pub fn exclusions(bench: &mut Bench) -> Result<()> {
    if bench.setting(EXCLUSIONS).is_none() { bench.take_setting(EXCLUSIONS) } else { Ok(()) }
}

pub fn self_management(bench: &mut Bench) -> Result<()> {
    let application = bench.layout.argocd().file;
    if bench.installer().is_some()
        && bench.has(&bench.layout.root().file)
        && !bench.has(&application)
    {
        bench.supply(&application);
        bench.supply(&bench.layout.project(crate::platform::ProjectId::ArgoCd).file);
    }
    Ok(())
}

pub fn server_side_apply(bench: &mut Bench) -> Result<()> {
    const OPTION: &str = "ServerSideApply=true";
    let has_option = |node: &Node| {
        node.items_at("spec.syncPolicy.syncOptions").iter().any(|it| it.text() == Some(OPTION))
    };
    for pair in bench.pairs(&bench.layout.argocd().file) {
        if has_option(&pair.rendered) && !has_option(&pair.held) {
            bench.push(
                &pair,
                &Route::dotted("spec.syncPolicy.syncOptions"),
                &Fragment::of_data(&OPTION.into()),
            )?;
        }
    }
    Ok(())
}
