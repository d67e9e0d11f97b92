//! Applications that move or go while much depends on them, or that come to sync in another way.

use std::collections::HashSet;

use super::assessment::{Assessment, Risk};
use super::settings;
use crate::inventory::App;
use crate::plan::comparison::Comparison;
use crate::plan::tracked::differ_at;
use crate::plan::tracked::is_same;

impl Comparison<'_> {
    pub fn judge_applications(&self, found: &mut Assessment) {
        let installers = self.before.crossplane_installers();
        let moved_root =
            self.before.roots.iter().find_map(|&it| Some((it, self.risk_to_argocd(it)?)));
        let risks = installers.filter_map(|app| Some((app, self.risk_to_crossplane(app)?)));
        let of_fleets =
            self.kept_apps().filter_map(|(old, new)| Some((old, risk_to_fleet(old, new)?)));
        // The Applications of a set share one manifest.
        let mut seen = HashSet::new();
        let changed = self.kept_apps().filter(|(old, new)| {
            !is_same(&old.object, &new.object)
                && self.before.has_much_to_lose(old)
                && seen.insert(old.object.id)
        });
        let of_settings = changed.filter_map(|(old, new)| Some((old, risk_to_contents(old, new)?)));
        let risks = risks.chain(moved_root).chain(of_fleets).chain(of_settings);
        for (App { object, .. }, risk) in risks.filter(|(app, _)| (self.is_judged)(app)) {
            found.add(format_args!("{} {}", object.kind, object.name), object.path(), risk);
        }
    }
}

/// An ApplicationSet whose generators change, where only the cluster knows what they yield.
fn risk_to_fleet(old: &App, new: &App) -> Option<Risk> {
    let may_differ = old.is_generated()
        && !old.is_sure_to_exist
        && differ_at("spec.generators", &old.object, &new.object);
    let fate = if old.cascades() { "is deleted" } else { "stays there, no longer managed" };
    may_differ.then(|| {
        Risk::Possible(format!(
            "may choose other clusters, which planewright cannot see: on one that it drops, what it installed {fate}"
        ))
    })
}

/// A sync option, an annotation or any other field that is not known to be harmless.
fn risk_to_contents(old: &App, new: &App) -> Option<Risk> {
    let changed = settings::changes(&old.object, &new.object, &[])?;
    Some(Risk::Possible(format!(
        "would change {changed}, and planewright cannot see what that does to what it syncs"
    )))
}
