//! The places at which a spec needs a version.

use std::collections::HashSet;

use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, function_pin, held_back_pin};
use crate::catalog::releases::{self, Releases};
use crate::catalog::{Cloud, Version, addons, argocd};
use crate::error::{Error, Result};
use crate::spec::layout::Layout;
use crate::spec::names::VersionText;
use crate::spec::{Install, Spec};
use crate::text;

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
pub fn of(spec: &Spec) -> Result<Vec<Slot>> {
    let chart = |name: &str| Subject::Chart(name.to_owned());
    let mut slots = vec![
        match spec.argocd.install {
            Install::Kustomize => {
                Slot::platform(spec, ARGOCD, Subject::ArgoCdManifests, releases::ARGOCD)
            }
            Install::Helm => {
                Slot::platform(spec, ARGOCD_CHART, chart(argocd::CHART), releases::ARGOCD_CHART)
            }
        },
        Slot::platform(spec, CROSSPLANE, chart("crossplane"), releases::CROSSPLANE),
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
        slots.push(Slot::platform(spec, addon.name, chart(addon.name), addon.releases));
    }
    check_wanted(spec, &slots)?;
    add_apps(spec, &mut slots)?;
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

fn add_apps(spec: &Spec, slots: &mut Vec<Slot>) -> Result<()> {
    let layout = Layout::of(spec);
    let mut taken: HashSet<String> = slots.iter().map(|slot| slot.pin.clone()).collect();
    for (name, app) in &spec.apps {
        let Some(chart) = &app.chart else { continue };
        let key = format!("apps.{name}.chart.version");
        let own = Slot::app(
            name.to_string(),
            &chart.name,
            layout.chart_file(name, None),
            key,
            &chart.version,
        );
        let held_back = app.versions.iter().map(|(environment, version)| {
            let (file, key) = (
                layout.chart_file(name, Some(environment)),
                format!("apps.{name}.versions.{environment}"),
            );
            Slot::app(held_back_pin(name, environment), &chart.name, file, key, version)
        });
        for slot in [own].into_iter().chain(held_back) {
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
