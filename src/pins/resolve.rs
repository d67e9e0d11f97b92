//! Decides every pin from the manifests, the spec, the command line and the catalog.

use std::collections::BTreeMap;

use super::manifests::FoundVersions;
use super::slots::{self, Slot, Subject};
use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, Manifests, Member, Pin, Pins, Upgrade, Wanted};
use crate::catalog::{Version, argocd, releases};
use crate::error::{Error, Result};
use crate::platform::Platform;
use crate::spec::Spec;
use crate::text;

#[derive(Clone, Default)]
pub struct Request {
    /// Versions to take whatever the manifests have, by pin.
    pub forced: BTreeMap<String, Version>,
    pub upgrade: Option<Upgrade>,
}

pub fn resolve(platform: &Platform, manifests: &Manifests, request: &Request) -> Result<Pins> {
    let (spec, slots) = (platform.spec, slots::of(platform, manifests)?);
    let names = || slots.iter().map(|slot| &*slot.pin);
    let unknown = |name: &str| slots::missing(name).hint(text::suggest(name, names()));
    if let Some(name) = request.forced.keys().find(|name| !names().any(|pin| pin == *name)) {
        return Err(unknown(name).at_flag("--pin"));
    }
    let mut chosen = request.upgrade.iter().flat_map(|upgrade| &upgrade.only);
    if let Some(name) = chosen.find(|name| !slots.iter().any(|slot| slot.answers_to(name))) {
        return Err(unknown(name).at_flag("upgrade"));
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

pub struct Resolver<'a> {
    pub spec: &'a Spec,
    manifests: &'a Manifests,
    pub request: &'a Request,
    pub pins: Pins,
}

impl Resolver<'_> {
    fn find(&self, subject: &Subject, file: Option<&str>) -> FoundVersions {
        self.manifests.find(subject, self.pins.within(file))
    }

    fn decide(&mut self, slot: &Slot) -> Result<()> {
        let found: Vec<FoundVersions> =
            slot.subjects.iter().map(|it| self.find(it, slot.file.as_deref())).collect();
        let user_has_it = found.iter().any(|versions| versions.user.is_some());
        let members = self.members(slot, &found)?;
        let Some(pin) = pin_of(slot, &members, user_has_it) else { return Ok(()) };
        if pin.is_changing && !user_has_it {
            self.pins.advice.push(format!(
                "no file of yours has the pin {} as it was generated, so none gets {}: set the version by hand",
                pin.name, pin.version
            ));
        }
        self.check(slot, &pin)?;
        for member in members {
            self.check_member(slot, &member)?;
            if let Subject::Package(name) = &member.subject {
                self.pins.packages.insert(name.clone(), member.clone());
            }
            self.pins.members.push(member);
        }
        let is_forced = self.request.forced.contains_key(&slot.pin);
        if let Some(upgrade) = self.request.upgrade.as_ref().filter(|_| !is_forced) {
            self.pins.advice.extend(upgrade.advice(slot, &pin, &self.pins));
        }
        self.pins.pins.insert(slot.pin.clone(), pin);
        Ok(())
    }

    /// Gives each subject of a slot its version. `found` has what the manifests say of each.
    fn members(&mut self, slot: &Slot, found: &[FoundVersions]) -> Result<Vec<Member>> {
        // A member whose file the user has deleted goes with the rest of its family.
        let user_has_some = found.iter().any(|versions| versions.user.is_some());
        let is_deleted = |versions: &FoundVersions| user_has_some && versions.user.is_none();
        let own_version = |versions: &FoundVersions| match self.request.forced.get(&slot.pin) {
            Some(forced) => Some(slot.releases.complete(forced)),
            None if is_deleted(versions) => None,
            None => self.next_version(slot, versions),
        };
        let own_versions: Vec<Option<Version>> = found.iter().map(own_version).collect();
        let of_family = match highest(own_versions.iter().flatten()) {
            Some(version) => without_digest(version),
            None => self.first_version(slot)?,
        };
        let members = slot.subjects.iter().zip(found).zip(own_versions);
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
        let step = upgrade.and_then(|it| it.step(slot, current, &self.pins));
        Some(step.unwrap_or_else(|| current.clone()))
    }

    /// The version of something that the manifests do not have yet.
    fn first_version(&mut self, slot: &Slot) -> Result<Version> {
        // An adopted family may lack all that the spec names, and still have members.
        let relatives = slot.cloud.map(|cloud| self.manifests.packages(&cloud.service_package("")));
        match relatives.and_then(highest).or(slot.wanted.as_ref().map(|wanted| &wanted.version)) {
            Some(version) if slot.cloud.is_some() => return Ok(without_digest(version)),
            // The digest of a package that has no family is its own.
            Some(version) => return Ok(version.clone()),
            None => {}
        }
        let default = match slot.pin.as_str() {
            _ if slot.is_provider() && self.pins.of(CROSSPLANE).major() < 2 => {
                slot.releases.oldest()
            }
            ARGOCD_CHART => self.chart_for_argocd(),
            ARGOCD => self.argocd_for_chart(),
            _ => slot.releases.newest(),
        };
        default.ok_or_else(|| {
            let pin = &slot.pin;
            let near = text::suggest(pin.trim_start_matches("function-"), releases::functions());
            Error::input(format!("the catalog has no version of {pin}"))
                .at_key("crossplane.functions")
                .hint(format!(
                    "{}; or give a version under versions.{pin}",
                    near.trim_end_matches('?')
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
    versions.into_iter().reduce(|best, next| if is_higher(next, best) { next } else { best })
}

/// A digest names one package's image, so a family's new member takes only the tag before it.
fn without_digest(version: &Version) -> Version {
    version.as_str().split_once('@').map_or_else(|| version.clone(), |(tag, _)| Version::new(tag))
}
