//! The places at which a platform's parts need a version.

use std::collections::HashSet;

use super::index::Within;
use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, Manifests, Wanted, override_pin, synced_paths};
use crate::catalog::releases::{self, Releases};
use crate::catalog::{Cloud, argocd};
use crate::error::{Error, Result};
use crate::platform::{Layout, Package, Part, PartId, Platform, ProviderId};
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
    /// For Crossplane and the providers that the catalog knows: the first major version with
    /// namespaced kinds.
    pub namespaced_since: Option<u64>,
    pub wanted: Option<Wanted>,
}

impl Slot {
    fn new(spec: &Spec, pin: &str, subject: Subject, releases: Releases) -> Self {
        let wanted = spec.versions.get(pin).map(|typed| Wanted {
            key: format!("versions.{pin}"),
            version: releases.complete(&typed.version()),
        });
        let (pin, subjects) = (pin.to_owned(), vec![subject]);
        Self { pin, subjects, file: None, releases, cloud: None, namespaced_since: None, wanted }
    }

    /// Whether `upgrade NAME` means it.
    pub fn answers_to(&self, name: &str) -> bool {
        self.pin == name || self.is_provider() && self.pin.strip_prefix("provider-") == Some(name)
    }

    /// Whether it is a provider with one generation for Crossplane 1 and another for Crossplane 2.
    pub fn is_provider(&self) -> bool {
        self.namespaced_since.is_some() && self.pin != CROSSPLANE
    }
}

/// In the order of the parts, which has Crossplane before all that depends on it.
pub fn of(platform: &Platform, manifests: &Manifests) -> Result<Vec<Slot>> {
    let mut slots: Vec<Slot> = Vec::new();
    for slot in platform.parts.iter().filter_map(|part| of_part(platform, part, manifests)) {
        match slots.iter_mut().find(|other| other.pin == slot.pin) {
            Some(family) if slot.cloud.is_some() => family.subjects.extend(slot.subjects),
            Some(_) => return Err(taken(&slot.pin).at_key("addons").hint("rename the add-on")),
            None => slots.push(slot),
        }
    }
    check_wanted(platform.spec, &slots)?;
    let mut pins: HashSet<String> = slots.iter().map(|slot| slot.pin.clone()).collect();
    for part in &platform.parts {
        let (PartId::App(app) | PartId::AppIn { app, .. }) = part.id else { continue };
        let Some(slot) = of_app(platform, part, manifests)? else { continue };
        if !pins.insert(slot.pin.clone()) {
            return Err(taken(&slot.pin).at_key(format!("apps.{app}")).hint("rename the app"));
        }
        slots.push(slot);
    }
    Ok(slots)
}

pub fn missing(pin: &str) -> Error {
    Error::input(format!("this platform has no pin `{pin}`"))
}

fn taken(pin: &str) -> Error {
    Error::input(format!("another part of the platform has the pin `{pin}`"))
}

fn of_part(platform: &Platform, part: &Part, manifests: &Manifests) -> Option<Slot> {
    let spec = platform.spec;
    let chart = |pin: &str, name: &str, releases| {
        let (subject, usual) = (Subject::Chart(name.to_owned()), part.place.inside("Chart.yaml"));
        // An adopted repository may name the chart elsewhere, as in its Application.
        let is_there = manifests.find(&subject, Within::File(&usual)).user.is_some();
        Slot { file: is_there.then_some(usual), ..Slot::new(spec, pin, subject, releases) }
    };
    Some(match part.id {
        PartId::ArgoCd if spec.argocd.install == Install::Helm => {
            chart(ARGOCD_CHART, argocd::CHART, releases::of(ARGOCD_CHART))
        }
        PartId::ArgoCd => Slot::new(spec, ARGOCD, Subject::ArgoCdManifests, releases::of(ARGOCD)),
        PartId::Crossplane => Slot {
            namespaced_since: Some(2),
            ..chart(CROSSPLANE, "crossplane", releases::of(CROSSPLANE))
        },
        PartId::Addon(name) => {
            let facts = &platform.selection.addons[name].component.facts;
            chart(name, &facts.chart.name, facts.releases.clone())
        }
        PartId::Package(package) => of_package(platform, package),
        _ => return None,
    })
}

fn of_package(platform: &Platform, package: Package) -> Slot {
    let slot = |pin: &str, releases| {
        Slot::new(platform.spec, pin, Subject::Package(package.name()), releases)
    };
    match package {
        Package::Function(_) => slot(&package.name(), releases::of(&package.name())),
        Package::Cloud { cloud, .. } => Slot {
            cloud: Some(cloud),
            namespaced_since: Some(cloud.namespaced_since()),
            ..slot(&cloud.pin(), releases::of(&cloud.pin()))
        },
        Package::Other { provider: name, .. } => {
            let provider = &platform.selection.providers[name];
            let facts = provider.component.map(|component| &component.facts);
            let releases = facts.map(|facts| facts.releases.clone()).unwrap_or_default();
            let slot = slot(&ProviderId::Other(name).pin(), releases);
            let of_tag = |version| Wanted { key: provider.key.clone(), version };
            Slot {
                namespaced_since: facts.map(|facts| facts.namespaced_since),
                wanted: provider.first_version.clone().map(of_tag).or(slot.wanted.clone()),
                ..slot
            }
        }
    }
}

fn check_wanted(spec: &Spec, slots: &[Slot]) -> Result<()> {
    // With either way of installing, the other's version still says where to start.
    let known = || slots.iter().map(|slot| &*slot.pin).chain([ARGOCD, ARGOCD_CHART]);
    let mut wanted = spec.versions.keys();
    let Some(unknown) = wanted.find(|it| known().all(|pin| pin != &***it)) else { return Ok(()) };
    let hint = if spec.apps.contains_key(unknown) {
        format!("an app's version is at apps.{unknown}.chart.version")
    } else {
        text::suggest(unknown, slots.iter().map(|slot| &*slot.pin))
    };
    Err(missing(unknown).at_key(format!("versions.{unknown}")).hint(hint))
}

/// The slot of an app's chart, or of one environment's override of its version.
fn of_app(platform: &Platform, part: &Part, manifests: &Manifests) -> Result<Option<Slot>> {
    let (name, environment) = match part.id {
        PartId::App(app) => (app, None),
        PartId::AppIn { app, environment } => (app, Some(environment)),
        _ => return Ok(None),
    };
    let (spec, app) = (platform.spec, &platform.spec.apps[name]);
    let Some(chart) = &app.chart else { return Ok(None) };
    let (pin, key, version) = match environment {
        None => (name.to_owned(), format!("apps.{name}.chart.version"), &chart.version),
        Some(environment) => {
            let Some(version) = app.versions.get(environment) else { return Ok(None) };
            let key = format!("apps.{name}.versions.{environment}");
            (override_pin(name, environment), key, version)
        }
    };
    let file = chart_file(platform.layout, manifests, name, &chart.name, environment);
    let is_another_app = |other: &&str| *other != name && spec.apps.contains_key(*other);
    if let Some(other) = manifests.base.chart_name(&file).filter(is_another_app) {
        let message =
            format!("{name} would take over the pin and the values of {other}, beside {file}");
        let hint = format!("move {other} away first, in a run of its own");
        return Err(Error::input(message).at_key("layout").hint(hint));
    }
    Ok(Some(Slot {
        file: Some(file),
        wanted: Some(Wanted { key, version: version.version() }),
        ..Slot::new(spec, &pin, Subject::Chart(chart.name.to_string()), Releases::default())
    }))
}

/// The Chart.yaml that has an app's pin now: the old one, in the run in which the layout moves it.
fn chart_file(
    layout: Layout,
    manifests: &Manifests,
    app: &str,
    chart: &str,
    overridden_in: Option<&str>,
) -> String {
    let file = layout.chart_file(app, overridden_in);
    let Manifests { base, user, whole_base } = manifests;
    if base.files.has_file(&file) || user.files.has_file(&file) {
        return file;
    }
    // An app may be named `argocd`, as the chart that installs Argo CD is.
    let others = [layout.place(PartId::ArgoCd).inside("Chart.yaml"), layout.chart_file(app, None)];
    let uses = base.all(&Subject::Chart(chart.to_owned())).iter().map(|it| &it.file);
    let wrappers = uses.filter(|old| base.chart_name(old) == Some(app) && !others.contains(old));
    // An app's own chart has values beside it, and an override's has not.
    let has_values =
        |it: &str| whole_base.contains_key(&tree::join(tree::parent(it), "values.yaml"));
    let old = match overridden_in {
        None => wrappers.min_by_key(|old| (!has_values(old), old.len())),
        Some(environment) => {
            let application = layout.place(PartId::AppIn { app, environment }).name;
            let synced = || synced_paths(whole_base, &application).remove(&application);
            wrappers.filter(|old| !has_values(old)).find(|old| {
                let folder = tree::parent(old);
                tree::file_name(folder) == environment
                    || synced() == Some(layout.in_repository(folder))
            })
        }
    };
    old.cloned().unwrap_or(file)
}

/// The files that are one slot's or one app's. An app may well install a chart of the platform's.
pub fn claimed_files(platform: &Platform, slots: &[Slot]) -> HashSet<String> {
    let without_pin = platform.parts.iter().filter_map(|part| {
        let (PartId::App(name) | PartId::AppIn { app: name, .. }) = part.id else { return None };
        let (app, is_shared) = (&platform.spec.apps[name], part.id == PartId::App(name));
        match app.kind? {
            AppKind::LocalChart => is_shared.then_some("Chart.yaml"),
            AppKind::Kustomize if is_shared && !app.platform => Some("base/kustomization.yaml"),
            AppKind::Kustomize => Some("kustomization.yaml"),
            AppKind::Manifests => None,
        }
        .map(|file| part.place.inside(file))
    });
    slots.iter().filter_map(|slot| slot.file.clone()).chain(without_pin).collect()
}
