//! The places at which a spec needs a version.

use std::collections::HashSet;

use super::manifests::Within;
use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, Manifests, function_pin, override_pin};
use crate::catalog::releases::{self, Releases};
use crate::catalog::{Cloud, Version, addons, argocd};
use crate::error::{Error, Result};
use crate::names::VersionText;
use crate::spec::layout::{Layout, Place};
use crate::spec::{AppKind, Install, Spec};
use crate::{text, tree};

/// What a version in a manifest is the version of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    ArgoCdManifests,
    Chart(String),
    Package(String),
}

/// One pin, with all the places that share it: several for a provider family, else one.
pub struct Slot {
    pub pin: String,
    pub subjects: Vec<Subject>,
    /// The file to read it from, where its subject alone does not tell it from others.
    pub file: Option<String>,
    pub releases: Releases,
    pub cloud: Option<Cloud>,
    /// The key at which the spec asks for a version, and that version.
    pub wanted: Option<(String, Version)>,
}

impl Slot {
    /// Whether `upgrade NAME` means it.
    pub fn answers_to(&self, name: &str) -> bool {
        self.pin == name || self.cloud.is_some_and(|cloud| cloud.name() == name)
    }

    fn platform(spec: &Spec, pin: &str, subject: Subject, releases: Releases) -> Self {
        let wanted = spec
            .versions
            .get(pin)
            .map(|it| (format!("versions.{pin}"), releases.complete(&it.version())));
        Self {
            pin: pin.to_owned(),
            subjects: vec![subject],
            file: None,
            releases,
            cloud: None,
            wanted,
        }
    }

    fn app(pin: String, chart: &str, file: String, key: String, version: &VersionText) -> Self {
        let (subjects, wanted) =
            (vec![Subject::Chart(chart.to_owned())], Some((key, version.version())));
        Self { pin, subjects, file: Some(file), releases: releases::NONE, cloud: None, wanted }
    }
}

/// A spec's slots, with Crossplane's before those that depend on it.
pub fn of(spec: &Spec, manifests: &Manifests) -> Result<Vec<Slot>> {
    let layout = Layout::of(spec);
    let chart = |pin: &str, name: &str, place: Place, releases| {
        let (subject, usual) = (Subject::Chart(name.to_owned()), place.inside("Chart.yaml"));
        // An adopted repository may name the chart elsewhere, as in its Application.
        let is_there = manifests.find(&subject, Within::File(&usual)).user.is_some();
        Slot { file: is_there.then_some(usual), ..Slot::platform(spec, pin, subject, releases) }
    };
    let mut slots = vec![
        match spec.argocd.install {
            Install::Kustomize => {
                Slot::platform(spec, ARGOCD, Subject::ArgoCdManifests, releases::ARGOCD)
            }
            Install::Helm => {
                chart(ARGOCD_CHART, argocd::CHART, layout.argocd(), releases::ARGOCD_CHART)
            }
        },
        chart(CROSSPLANE, "crossplane", layout.crossplane(), releases::CROSSPLANE),
    ];
    for account in spec.clouds.iter() {
        let cloud = account.cloud();
        let mut slot = Slot::platform(
            spec,
            &cloud.pin(),
            Subject::Package(cloud.main_package()),
            cloud.releases(),
        );
        slot.subjects.extend(
            account.services().iter().map(|it| Subject::Package(cloud.service_package(it))),
        );
        slots.push(Slot { cloud: Some(cloud), ..slot });
    }
    for name in spec.functions() {
        let pin = function_pin(name);
        slots.push(Slot::platform(
            spec,
            &pin,
            Subject::Package(pin.clone()),
            releases::of_function(name),
        ));
    }
    let store = spec.secrets.as_ref().map(|_| &addons::EXTERNAL_SECRETS);
    for addon in store.into_iter().chain(spec.addons.iter().map(|name| name.addon())) {
        let place = layout.app(&layout.root(), addon.name);
        slots.push(chart(addon.name, addon.name, place, addon.releases));
    }
    check_wanted(spec, &slots)?;
    add_apps(spec, manifests, &mut slots)?;
    Ok(slots)
}

fn check_wanted(spec: &Spec, slots: &[Slot]) -> Result<()> {
    // With either way of installing, the other's version still says where to start.
    let known = || slots.iter().map(|slot| &*slot.pin).chain([ARGOCD, ARGOCD_CHART]);
    let Some(unknown) = spec.versions.keys().find(|name| !known().any(|pin| pin == &***name))
    else {
        return Ok(());
    };
    let hint = if spec.apps.contains_key(unknown) {
        format!("an app's version is at apps.{unknown}.chart.version")
    } else {
        text::suggest(unknown, slots.iter().map(|slot| &*slot.pin))
    };
    Err(Error::input(format!("this platform has no pin `{unknown}`"))
        .at_key(format!("versions.{unknown}"))
        .hint(hint))
}

fn add_apps(spec: &Spec, manifests: &Manifests, slots: &mut Vec<Slot>) -> Result<()> {
    let mut taken: HashSet<String> = slots.iter().map(|slot| slot.pin.clone()).collect();
    for (name, app) in &spec.apps {
        let Some(chart) = &app.chart else { continue };
        let held_back = app.versions.iter().map(|(environment, it)| (Some(&**environment), it));
        for (environment, version) in [(None, &chart.version)].into_iter().chain(held_back) {
            let (pin, key) = match environment {
                None => (name.to_string(), format!("apps.{name}.chart.version")),
                Some(it) => (override_pin(name, it), format!("apps.{name}.versions.{it}")),
            };
            let file = chart_file(Layout::of(spec), manifests, name, &chart.name, environment);
            let is_another_app = |it: &&str| *it != &**name && spec.apps.contains_key(*it);
            if let Some(other) = manifests.chart_name(&file).filter(is_another_app) {
                return Err(Error::input(format!(
                    "{name} would take over the pin and the values of {other}, beside {file}"
                ))
                .at_key("layout")
                .hint(format!("move {other} away first, in a run of its own")));
            }
            let slot = Slot::app(pin, &chart.name, file, key, version);
            if !taken.insert(slot.pin.clone()) {
                return Err(Error::input(format!(
                    "another part of the platform has the pin `{}`",
                    slot.pin
                ))
                .at_key(format!("apps.{name}"))
                .hint("rename the app"));
            }
            slots.push(slot);
        }
    }
    Ok(())
}

/// The Chart.yaml that has an app's pin now: the old one, in the run in which the layout moves it.
fn chart_file(
    layout: Layout,
    manifests: &Manifests,
    app: &str,
    chart: &str,
    held_back_in: Option<&str>,
) -> String {
    let file = layout.chart_file(app, held_back_in);
    if manifests.has(&file) {
        return file;
    }
    // An app may be named `argocd`, as the chart that installs Argo CD is.
    let others = [layout.argocd().inside("Chart.yaml"), layout.chart_file(app, None)];
    let wrappers = manifests.wrappers(app, chart).filter(|old| !others.iter().any(|it| it == old));
    let old = match held_back_in {
        None => wrappers.min_by_key(|old| (!manifests.has_values(old), old.len())),
        Some(environment) => {
            let application = layout.app_in(app, environment, String::new()).name;
            wrappers.filter(|old| !manifests.has_values(old)).find(|old| {
                let folder = tree::parent(old);
                tree::file_name(folder) == environment
                    || manifests.synced_by(&application) == Some(layout.in_repository(folder))
            })
        }
    };
    old.map_or(file, str::to_owned)
}

/// The files that are one slot's or one app's. An app may well install a chart of the platform's.
pub fn claimed_files(spec: &Spec, slots: &[Slot]) -> HashSet<String> {
    let layout = Layout::of(spec);
    let mut files: HashSet<String> = slots.iter().filter_map(|slot| slot.file.clone()).collect();
    for (name, app) in &spec.apps {
        match app.kind {
            Some(AppKind::LocalChart) => drop(files.insert(layout.chart_file(name, None))),
            Some(AppKind::Kustomize) => {
                let folder = layout.app_folder(name);
                let base = tree::join(&folder, if app.platform { "" } else { "base" });
                let overlays = (spec.environments.keys().filter(|it| app.runs_in(it)))
                    .map(|it| layout.app_in(name, it, tree::join(&folder, it)).path);
                files
                    .extend(overlays.chain([base]).map(|it| tree::join(&it, "kustomization.yaml")));
            }
            Some(AppKind::Manifests) | None => {}
        }
    }
    files
}
