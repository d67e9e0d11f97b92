//! Decides every pin from the manifests, the spec, the command line and the catalog.

use std::collections::BTreeMap;

use super::manifests::FoundVersions;
use super::slots::{self, Slot, Subject};
use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, Manifests, Member, Pin, Pins, Upgrade, Wanted, fit};
use crate::catalog::{Version, argocd, releases};
use crate::error::{Error, Result};
use crate::platform::Platform;
use crate::spec::Spec;
use crate::text;

#[derive(Clone, Default)]
pub struct Request {
    /// FoundVersions to take whatever the manifests have, by pin.
    pub forced: BTreeMap<String, Version>,
    pub upgrade: Option<Upgrade>,
}

pub fn resolve(platform: &Platform, manifests: &Manifests, request: &Request) -> Result<Pins> {
    let (spec, slots) = (platform.spec, slots::of(platform, manifests)?);
    let names = || slots.iter().map(|slot| &*slot.pin);
    let unknown = |name: &str, flag| {
        let error = Error::input(format!("this platform has no pin `{name}`"));
        Err(error.at_flag(flag).hint(text::suggest(name, names())))
    };
    if let Some(name) = request.forced.keys().find(|name| !names().any(|pin| pin == *name)) {
        return unknown(name, "--pin");
    }
    let mut chosen = request.upgrade.iter().flat_map(|upgrade| &upgrade.only);
    if let Some(name) = chosen.find(|name| !slots.iter().any(|slot| slot.answers_to(name))) {
        return unknown(name, "upgrade");
    }
    let pins = Pins { claimed_files: slots::claimed_files(platform, &slots), ..Pins::default() };
    let mut resolver = Resolver { spec, manifests, request, pins };
    for slot in &slots {
        resolver.decide(slot)?;
    }
    let mut pins = resolver.pins;
    pins.advice.extend(manifests.downgrades(&pins));
    Ok(pins)
}

struct Resolver<'a> {
    spec: &'a Spec,
    manifests: &'a Manifests,
    request: &'a Request,
    pins: Pins,
}

impl Resolver<'_> {
    fn find(&self, subject: &Subject, file: Option<&str>) -> FoundVersions {
        self.manifests.find(subject, self.pins.within(file))
    }

    fn decide(&mut self, slot: &Slot) -> Result<()> {
        let forced = self.request.forced.get(&slot.pin).map(|it| slot.releases.complete(it));
        let found: Vec<FoundVersions> =
            slot.subjects.iter().map(|it| self.find(it, slot.file.as_deref())).collect();
        let user_has_it = found.iter().any(|versions| versions.user.is_some());
        let members = self.members(slot, found, user_has_it, forced.as_ref())?;
        let Some(pin) = pin_of(slot, &members, user_has_it) else { return Ok(()) };
        if pin.is_changing && !user_has_it {
            self.pins.advice.push(format!(
                "no file of yours has the pin {} as it was generated, so none gets {}: set the version by hand",
                pin.name, pin.version
            ));
        }
        fit::check(self.spec, slot, &pin, forced.is_some(), &mut self.pins)?;
        for member in members {
            if let Subject::Package(name) = &member.subject {
                fit::check_member(self.spec, slot, name, &member, &mut self.pins.advice)?;
                self.pins.packages.insert(name.clone(), member.clone());
            }
            self.pins.members.push(member);
        }
        if let Some(upgrade) = self.request.upgrade.as_ref().filter(|_| forced.is_none()) {
            self.pins.advice.extend(upgrade.advice(slot, &pin, self.runs_crossplane_1()));
        }
        self.pins.pins.insert(slot.pin.clone(), pin);
        Ok(())
    }

    /// Gives each subject of a slot its version. `found` has what the manifests say of each.
    fn members(
        &mut self,
        slot: &Slot,
        found: Vec<FoundVersions>,
        user_has_it: bool,
        forced: Option<&Version>,
    ) -> Result<Vec<Member>> {
        // A member whose file the user has deleted goes with the rest of its family.
        let is_deleted = |versions: &FoundVersions| user_has_it && versions.user.is_none();
        let own_version = |versions: &FoundVersions| match forced {
            Some(forced) => Some(forced.clone()),
            None if is_deleted(versions) => None,
            None => self.next_version(slot, versions),
        };
        let own_versions: Vec<Option<Version>> = found.iter().map(own_version).collect();
        let of_family = match highest(own_versions.iter().flatten()) {
            Some(version) => without_digest(version),
            None => self.first_version(slot)?,
        };
        let members = slot.subjects.iter().zip(&found).zip(own_versions);
        let members = members.map(|((subject, versions), own_version)| Member {
            subject: subject.clone(),
            file: slot.file.clone(),
            current: versions.current().filter(|_| !is_deleted(versions)).cloned(),
            version: own_version.unwrap_or_else(|| of_family.clone()),
            is_new: versions.current().is_none(),
        });
        Ok(members.collect())
    }

    /// The next version of something that the manifests already have.
    fn next_version(&self, slot: &Slot, versions: &FoundVersions) -> Option<Version> {
        let current = versions.current()?;
        // The spec raises a pin only past the last render's version. Else it would undo a rollback.
        if let Some(Wanted { version: wanted, .. }) = &slot.wanted
            && wanted.is_above(current)
            && wanted.is_above(versions.base.as_ref().unwrap_or(current))
        {
            return Some(wanted.clone());
        }
        // `upgrade` leaves a pin alone that none of the user's files has.
        let upgrade = self.request.upgrade.as_ref().filter(|_| versions.user.is_some());
        let step = upgrade.and_then(|it| it.step(slot, current, self.runs_crossplane_1()));
        Some(step.unwrap_or_else(|| current.clone()))
    }

    /// Whether Crossplane is at version 1, before this run or after it.
    fn runs_crossplane_1(&self) -> bool {
        self.pins.get(CROSSPLANE).is_some_and(|pin| pin.was_below(2) || pin.version.major() < 2)
    }

    /// The version of something that the manifests do not have yet.
    fn first_version(&mut self, slot: &Slot) -> Result<Version> {
        // An adopted family may lack all that the spec names, and still have members.
        let relatives = slot
            .cloud
            .and_then(|cloud| highest(self.manifests.packages(&cloud.service_package(""))));
        if let Some(version) = relatives.or(slot.wanted.as_ref().map(|wanted| &wanted.version)) {
            // The digest of a package that has no family is its own.
            return Ok(if slot.cloud.is_some() {
                without_digest(version)
            } else {
                version.clone()
            });
        }
        let default = match slot.namespaced_since {
            Some(_) if slot.is_provider() && self.pins.of(CROSSPLANE).major() < 2 => {
                slot.releases.oldest()
            }
            _ if slot.pin == ARGOCD_CHART => self.chart_for_argocd(),
            _ if slot.pin == ARGOCD => self.argocd_for_chart(),
            _ => slot.releases.newest(),
        };
        default.ok_or_else(|| {
            let name = slot.pin.trim_start_matches("function-");
            Error::input(format!("the catalog has no version of {}", slot.pin))
                .at_key("crossplane.functions")
                .hint(format!(
                    "{}; or give a version under versions.{}",
                    text::suggest(name, releases::functions()).trim_end_matches('?'),
                    slot.pin
                ))
        })
    }

    /// The chart that comes nearest to the Argo CD that is installed or asked for.
    fn chart_for_argocd(&mut self) -> Option<Version> {
        let installed = self.find(&Subject::ArgoCdManifests, None).current().cloned();
        let wanted =
            self.spec.versions.get(ARGOCD).map(|it| releases::of(ARGOCD).complete(&it.version()));
        let Some(version) = installed.or(wanted) else {
            return releases::of(ARGOCD_CHART).newest();
        };
        let chart = argocd::chart_from(version.series()).or(releases::of(ARGOCD_CHART).newest())?;
        let (major, minor) = argocd::series_of_chart(&chart);
        self.pins.advice.push(format!(
            "the chart {chart} installs Argo CD {major}.{minor}, in place of {version}; choose another with --pin {ARGOCD_CHART}=VERSION"
        ));
        Some(chart)
    }

    fn argocd_for_chart(&mut self) -> Option<Version> {
        let installed = self.find(&Subject::Chart(argocd::CHART.to_owned()), None);
        let series = installed.current().map(argocd::series_of_chart);
        let nearest = releases::of(ARGOCD).iter().find(|it| Some(it.series()) == series);
        let version = nearest.or(releases::of(ARGOCD).newest())?;
        self.pins.advice.extend(installed.current().map(|chart| format!(
            "Argo CD {version} takes the place of the chart {chart}; choose another with --pin {ARGOCD}=VERSION"
        )));
        Some(version)
    }
}

/// The pin that sums up a slot's members, if it has any.
fn pin_of(slot: &Slot, members: &[Member], user_has_it: bool) -> Option<Pin> {
    let versions = || members.iter().map(|member| &member.version);
    let lowest =
        versions().reduce(|lowest, next| if lowest.is_above(next) { next } else { lowest });
    // Nobody can act on being behind with a pin whose files they have deleted.
    let is_deleted = !user_has_it && members.iter().any(|member| !member.is_new);
    Some(Pin {
        name: slot.pin.clone(),
        current: highest(members.iter().filter_map(|member| member.current.as_ref())).cloned(),
        version: highest(versions())?.clone(),
        lowest: lowest?.clone(),
        is_changing: members.iter().any(Member::is_changing),
        latest: slot.releases.newest().filter(|_| !is_deleted),
        wanted: slot.wanted.clone(),
    })
}

/// The highest of exact versions. A floating one counts only where it comes first.
fn highest<'v>(versions: impl IntoIterator<Item = &'v Version>) -> Option<&'v Version> {
    let is_higher = |next: &Version, highest: &Version| {
        without_digest(next).is_above(&without_digest(highest))
            || highest.numbers().next().is_none() && next.exact().is_some()
    };
    versions
        .into_iter()
        .reduce(|highest, next| if is_higher(next, highest) { next } else { highest })
}

/// A digest names one package's image, so a family's new member takes only the tag before it.
fn without_digest(version: &Version) -> Version {
    version.as_str().split_once('@').map_or_else(|| version.clone(), |(tag, _)| Version::new(tag))
}
