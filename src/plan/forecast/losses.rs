//! What becomes of cloud resources when a part of Crossplane goes: a Provider, an XRD, a config or itself.

use itertools::Itertools;

use super::parts::Part;
use super::sync::Departure;
use super::{CloudAction, CloudEffect, Forecast, Forecaster};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{App, IN_CLUSTER, Object};
use crate::plan::facts::FACTS as STAKES;
use crate::plan::tracked::Tracked;
use crate::text::{self, some_of};

const NO_REVERT: &str = "It is marked for deletion and hangs, which a revert does not undo.";
const IN_ORDER: &str = "Remove the resources first, and wait until they are gone from the cluster.";

/// The parts of Crossplane that are deleted.
#[derive(Default)]
pub struct Losses<'c, 'a> {
    /// With those that are given another package.
    providers: Vec<&'c Tracked<'a>>,
    definitions: Vec<&'c Tracked<'a>>,
    /// The Configurations that are the last of their cluster.
    packages: Vec<&'c Tracked<'a>>,
    /// The clusters from which Crossplane itself goes.
    uninstalled: Vec<&'a str>,
    /// The Usages that stay.
    pub usages: Vec<&'c Tracked<'a>>,
}

impl<'c, 'a> Forecaster<'c, 'a> {
    pub(super) fn losses(&self) -> Losses<'c, 'a> {
        let before = &self.comparison.before;
        let mut losses = Losses::default();
        for old in before.each_once() {
            let is_deleted = self.sync.deletion(old).is_some();
            if let Some(package) = old.object.package().filter(|_| old.object.kind == "Provider") {
                let new = self.successor(old).and_then(|new| new.object.package());
                let is_replaced = new.is_some_and(|new| {
                    new.family() != package.family() && new.name != package.name
                });
                losses.providers.extend((is_deleted || is_replaced).then_some(old));
            } else if old.object.is(API_GROUP, XRD) && is_deleted {
                losses.definitions.push(old);
            } else if old.object.is(PACKAGE_GROUP, "Configuration") && is_deleted {
                let mut others =
                    self.comparison.after.in_group(old.identity.cluster, PACKAGE_GROUP);
                losses
                    .packages
                    .extend(others.all(|it| it.object.kind != "Configuration").then_some(old));
            } else if old.object.group.ends_with(".crossplane.io")
                && old.object.kind.ends_with("Usage")
                && !is_deleted
            {
                losses.usages.push(old);
            }
        }
        for app in before.crossplane_installers() {
            let (cluster, namespace) =
                (app.destination.cluster(), app.destination.namespace.as_deref());
            let mut namespaces =
                self.sync.deletions().filter(|it| it.managed.object.is("", "Namespace"));
            let loses_namespace = namespaces.any(|Departure { managed, .. }| {
                (managed.identity.cluster, Some(managed.identity.name)) == (cluster, namespace)
            });
            losses
                .uninstalled
                .extend((self.sync.is_cascaded(app) || loses_namespace).then_some(cluster));
        }
        losses
    }

    /// The effect of losing its XRD, its Provider or Crossplane itself.
    pub(super) fn abandonment(
        &self,
        part: &Part<'c, 'a>,
        losses: &Losses<'c, 'a>,
    ) -> Option<CloudEffect> {
        let cluster = part.owner.identity.cluster;
        let is_here = |it: &&&Tracked<'a>| it.identity.cluster == cluster;
        let reason = if let Some(provider) =
            losses.providers.iter().filter(is_here).find(|it| runs(it, &part.object))
        {
            format!(
                "Provider `{}` goes, and with it the CRD of this kind. {NO_REVERT} A provider that comes back carries the deletion out.",
                provider.identity.name
            )
        } else if let Some(xrd) =
            losses.definitions.iter().filter(is_here).find(|it| self.is_made_through(part, it))
        {
            format!(
                "XRD `{}` is deleted, and with it every composite of its kind. {NO_REVERT} Whatever frees it deletes what it composed.",
                xrd.identity.name
            )
        } else if let Some(package) =
            losses.packages.iter().find(is_here).filter(|_| self.is_packaged(part.owner))
        {
            format!(
                "Configuration `{}` is deleted, and with it the XRDs that it installs. {NO_REVERT}",
                package.identity.name
            )
        } else if self.has_left_its_cluster(part.owner) {
            let reason = format!(
                "`{}` goes to another cluster, whose Crossplane may make a second one. The first stays, outside Git.",
                part.owner.app.name
            );
            let effect = part.effect(CloudAction::Strand, reason);
            return self.is_in_cloud(part).then(|| {
                effect.remedy("Give it its external name, and orphan it in the old cluster first.")
            });
        } else if losses.uninstalled.contains(&cluster) && self.sync.deletion(part.owner).is_none()
        {
            "Crossplane is uninstalled, so nothing looks after it any more.".to_owned()
        } else {
            return None;
        };
        self.is_in_cloud(part).then(|| part.effect(CloudAction::Strand, reason).remedy(IN_ORDER))
    }

    /// Whether it is a composite whose XRD is not in the repository.
    fn is_packaged(&self, Tracked { object, .. }: &Tracked<'a>) -> bool {
        let apis = &self.comparison.before.inventory.apis;
        !object.is_managed_resource()
            && !STAKES.is_cloud_group(object.group)
            && apis.defining(object.group, object.kind).is_empty()
    }

    fn has_left_its_cluster(&self, old: &Tracked<'a>) -> bool {
        let (was, new) = (&old.app.destination, self.comparison.after.app_named(&old.app.name));
        // A name and a URL may mean one cluster.
        let is_elsewhere = |it: &App| {
            let is_comparable = it.destination.server.is_some() == was.server.is_some()
                || [it.destination.cluster(), was.cluster()].contains(&IN_CLUSTER);
            is_comparable && it.destination.cluster() != was.cluster()
        };
        self.sync.departure(old).is_some_and(|it| !it.is_deleted) && new.is_some_and(is_elsewhere)
    }

    /// Whether an XRD defines a part's owner, or a composite between the two.
    fn is_made_through(&self, part: &Part<'c, 'a>, xrd: &Tracked<'a>) -> bool {
        let apis = &self.comparison.before.inventory.apis;
        let defines = |(group, kind)| {
            apis.defining(group, kind).iter().any(|api| api.definition.id == xrd.object.id)
        };
        let mut types = part.compositions.iter().filter_map(Object::composite_type);
        defines((part.owner.object.group, part.owner.object.kind)) || types.any(defines)
    }

    /// A ProviderConfig has a finalizer for as long as a resource uses it.
    pub(super) fn judge_configs(&self, found: &mut Forecast) {
        let before = &self.comparison.before;
        let configs = self.sync.deletions().filter(|it| it.managed.object.is_provider_config());
        let configs = Vec::from_iter(configs);
        if configs.is_empty() {
            return;
        }
        let staying = before
            .each_once()
            .filter(|it| before.is_resource(&it.object) && self.sync.deletion(it).is_none());
        let parts = staying.flat_map(|old| {
            // A composite whose XRD has left Git and stays goes on composing what it did.
            let is_seen = |new: &&Tracked<'a>| {
                new.object.is_managed_resource()
                    || !self.surroundings[1].composites_of(new).is_empty()
            };
            match self.successor(old).filter(is_seen) {
                Some(new) => self.surroundings[1].parts_of(new),
                None => self.surroundings[0].parts_of(old),
            }
        });
        let users = parts.filter_map(|it| {
            Some((before.config_of(&it.object, it.identity())?.identity, it.name()))
        });
        let users = users.into_group_map();
        for Departure { managed, cause, .. } in configs {
            let Some(users) = users.get(&managed.identity).and_then(some_of) else { continue };
            let reason = format!(
                "{} It is in use by {users}, so the deletion hangs.",
                text::sentence(cause)
            );
            found
                .cloud
                .push(CloudEffect::new(CloudAction::Stuck, managed, reason).remedy(IN_ORDER));
        }
    }
}

/// Whether a Provider is the one whose CRDs a resource is of. A family's member only depends on the family.
fn runs(provider: &Tracked, resource: &Object) -> bool {
    provider.object.package().zip(resource.provider_group()).is_some_and(|(package, group)| {
        package.serves(&group)
            && package.family().is_none_or(|(_, service)| service == group.service)
    })
}
