//! The safe steps from a pin towards the catalog's version.

use super::slots::Slot;
use super::{CROSSPLANE, Pin, Pins};
use crate::catalog::{Cloud, Version};

#[derive(Clone, Default)]
pub struct Upgrade {
    pub may_cross_major: bool,
    /// The pins to raise, or their clouds. With none named, all.
    pub only: Vec<String>,
}

impl Upgrade {
    fn covers(&self, slot: &Slot) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| slot.answers_to(name))
    }

    /// The version to go to, if there is a higher one within reach.
    pub(super) fn step(&self, slot: &Slot, from: &Version, pins: &Pins) -> Option<Version> {
        let may_cross = self.may_cross_major && !waits_for_crossplane_2(slot, pins);
        next_release(slot, from, may_cross).filter(|_| self.covers(slot))
    }

    /// What is left to do for a pin after this run.
    pub(super) fn advice(&self, slot: &Slot, pin: &Pin, pins: &Pins) -> Vec<String> {
        let (name, version) = (&pin.name, &pin.version);
        let mut advice = Vec::new();
        if !self.covers(slot) || pin.latest.is_none() {
            return advice;
        }
        if slot.cloud == Some(Cloud::Gcp) && version.major() == 3 && pin.was_below(3) {
            advice.push(format!(
                "if this cluster ever ran {name} 1, it stores objects in versions that 3 drops: in the same push, \
                 give each service's Provider the init container and the role of \
                 examples/deploymentruntimeconfig-sv-migration.yaml in crossplane-contrib/provider-upjet-gcp"
            ));
        }
        let [minor, major] = [false, true].map(|may_cross| next_release(slot, version, may_cross));
        advice.push(match (minor, major) {
            _ if version.exact().is_none() => {
                format!("{name} stays at {version}, which is no exact version")
            }
            (Some(next), _) => {
                format!("{name} {next} comes next: run `upgrade` again once {version} is healthy")
            }
            (None, Some(next)) if waits_for_crossplane_2(slot, pins) => {
                format!("{name} {next} comes with `upgrade --major`, once Crossplane 2 is healthy")
            }
            (None, Some(next)) => {
                format!("{name} {next} is a new major version: take it with `upgrade --major`")
            }
            (None, None) if pin.is_behind() => {
                format!("{name} has no known next step from {version}: raise it with --pin")
            }
            (None, None) => return advice,
        });
        advice
    }
}

/// A provider's next major is for Crossplane 2, which has to be healthy before this run.
fn waits_for_crossplane_2(slot: &Slot, pins: &Pins) -> bool {
    let is_at_1 = |pin: &Pin| pin.was_below(2) || pin.version.major() < 2;
    slot.is_provider() && pins.get(CROSSPLANE).is_some_and(is_at_1)
}

/// The newest release that is one step from a version. `may_cross` allows the next major.
fn next_release(slot: &Slot, from: &Version, may_cross: bool) -> Option<Version> {
    let (major, minor) = from.series();
    let is_last_minor =
        !slot.releases.iter().any(|it| it.major() == major && it.series().1 > minor);
    let is_in_reach = |(to_major, to_minor)| match slot.pin.as_str() {
        // Crossplane supports no upgrade that skips a minor version.
        CROSSPLANE if to_major == major => to_minor <= minor + 1,
        CROSSPLANE => may_cross && is_last_minor && (to_major, to_minor) == (major + 1, 0),
        _ => to_major == major || may_cross && to_major == major + 1,
    };
    slot.releases.iter().rfind(|it| it.is_above(from) && is_in_reach(it.series()))
}
