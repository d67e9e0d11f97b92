//! Refuses versions that cannot work, alone or with the rest of the spec.
//!
//! What the manifests already have is the user's business, as long as the render can be right for it.

use super::resolve::Resolver;
use super::slots::{Slot, Subject};
use super::{ARGOCD, ARGOCD_CHART, CROSSPLANE, Member, Pin, Pins};
use crate::catalog::{argocd, crossplane};
use crate::error::{Error, Result};
use crate::text;

impl Resolver<'_> {
    pub fn check(&mut self, slot: &Slot, pin: &Pin) -> Result<()> {
        let Self { spec, request, pins, .. } = self;
        let name = &pin.name;
        let blame = |error: Error| match &slot.wanted {
            _ if request.forced.contains_key(name) => error.at_flag(format!("--pin {name}")),
            Some(wanted) => error.at_key(&wanted.key),
            None => error,
        };
        if pin.is_newly_chosen() {
            check_choice(slot, pin, &mut pins.advice).map_err(blame)?;
        }
        check_generation(slot, pin, pins).map_err(blame)?;
        match slot.namespaced_since {
            Some(major) if spec.crossplane.is_namespaced() && pin.lowest.major() < major => {
                Err(Error::input(format!("{name} {} has no namespaced resources", pin.lowest))
                    .at_key("crossplane.scope")
                    .hint(format!(
                        "set crossplane.scope to `cluster`, or use {name} {major} or later"
                    )))
            }
            _ => Ok(()),
        }
    }

    /// A family's member has to exist at its version.
    pub fn check_member(&mut self, slot: &Slot, member: &Member) -> Result<()> {
        let cloud = slot.cloud.filter(|_| member.is_new || member.is_changing());
        let (Some(cloud), Subject::Package(package)) = (cloud, &member.subject) else {
            return Ok(());
        };
        let version = &member.version;
        if member.is_new && version.as_str().starts_with("sha256:") {
            self.pins.advice.push(format!("{package} got its family's digest, which is another image's: put its own there before you push"));
        }
        let Some(service) = package.strip_prefix(&cloud.service_package("")) else { return Ok(()) };
        let known = cloud.services(version.major());
        let nearest = text::nearest(service, known.iter().copied());
        // A release newer than the catalog may have new services, but a near miss is still a typing error.
        let is_unforeseen = slot.releases.newest().is_some_and(|newest| version.is_above(&newest))
            && nearest.is_none_or(|nearest| strsim::damerau_levenshtein(nearest, service) > 2);
        if known.contains(&service) || is_unforeseen {
            return Ok(());
        }
        let index = self.spec.clouds.services(cloud).iter().position(|listed| *listed == service);
        let title = cloud.title();
        let message = format!("the {title} providers have no service `{service}` at {version}");
        let hint = if self.request.upgrade.is_some() && member.is_changing() {
            format!(
                "move its resources to other kinds, and run `planewright remove service \
                 {cloud}:{service}`; or name only the other pins to upgrade"
            )
        } else {
            text::suggest(service, known)
        };
        let error = Error::input(message).hint(hint);
        Err(error.at_key(format!("clouds.{cloud}.services.{}", index.unwrap_or_default())))
    }
}

/// Refuses to bring Crossplane 1 together with a provider that is made for Crossplane 2.
fn check_generation(slot: &Slot, pin: &Pin, pins: &Pins) -> Result<()> {
    let (Some(since), Some(crossplane)) = (slot.namespaced_since, pins.get(CROSSPLANE)) else {
        return Ok(());
    };
    // A floating tag counts as the major version `u64::MAX`, and may be of either generation.
    let needs_crossplane_2 = (since..u64::MAX).contains(&pin.version.major());
    let is_new_pair = pin.is_newly_chosen() || crossplane.is_changing && !crossplane.was_below(2);
    if !(needs_crossplane_2 && crossplane.version.major() < 2 && is_new_pair) {
        return Ok(());
    }
    let fitting = slot.releases.oldest().map(|it| it.to_string()).unwrap_or_default();
    Err(Error::input(format!("{} {} is made for Crossplane 2", pin.name, pin.version))
        .hint(format!("with Crossplane 1, use {fitting}")))
}

/// Argo CD and Crossplane have to be at a version that the templates are written for.
fn check_choice(slot: &Slot, pin: &Pin, advice: &mut Vec<String>) -> Result<()> {
    let (name, version) = (&*pin.name, &pin.version);
    let refuse =
        |why: &str, hint: String| Err(Error::input(format!("{name} `{version}` {why}")).hint(hint));
    let known = slot.releases.oldest().zip(slot.releases.newest());
    let is_core = [ARGOCD, ARGOCD_CHART, CROSSPLANE].contains(&name);
    let Some((oldest, newest)) = known.filter(|_| is_core) else { return Ok(()) };
    if version.exact().is_none() {
        return refuse("is no exact version", format!("name a release, such as {newest}"));
    }
    let is_too_old = match name {
        ARGOCD_CHART => argocd::chart_for(argocd::series_of_chart(version)).is_none(),
        _ => version.series() < oldest.series(),
    };
    if is_too_old && pin.current.as_ref().is_none_or(|current| current.is_above(version)) {
        return refuse("is older than planewright supports", format!("use {oldest} or later"));
    }
    if name != ARGOCD_CHART && version.major() > newest.major() {
        return refuse(
            "is a major version that this planewright does not know",
            format!("use {newest}, or a newer planewright"),
        );
    }
    if let Some(why) = argocd::FACTS.withdrawn.get(version.as_str()).filter(|_| name == ARGOCD) {
        return refuse(&format!("is to be avoided: {why}"), "use a later patch of it".to_owned());
    }
    if name == ARGOCD && argocd::has_published_holes(version) {
        advice.push(format!(
            "Argo CD {version} has published security holes: go on to {newest} when you can"
        ));
    }
    let from = pin.current.as_ref().filter(|_| name == CROSSPLANE);
    if let Some((major, minor)) = from.and_then(|from| crossplane::skipped_series(from, version)) {
        advice.push(format!(
            "crossplane {version} skips a minor version, which a running Crossplane does not support: go to {major}.{minor} first"
        ));
    }
    Ok(())
}
