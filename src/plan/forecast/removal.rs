//! What becomes of cloud resources when their object goes, or something that they depend on.

use itertools::Itertools;

use super::facts::FACTS;
use super::parts::Part;
use super::sync::Departure;
use super::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast, Forecaster};
use crate::inventory::crossplane::{API_GROUP, XRD};
use crate::inventory::{FileNode, Object};
use crate::placeholder::has_unknown;
use crate::plan::facts::FACTS as STAKES;
use crate::plan::stakes::deletes_in_cloud;
use crate::plan::tracked::{Tracked, external_name};
use crate::text::{self, some_of};

const NO_REVERT: &str = "It is marked for deletion and hangs, which a revert does not undo.";
const IN_ORDER: &str = "Remove the resources first, and wait until they are gone from the cluster.";

/// The parts of Crossplane that are deleted.
#[derive(Default)]
pub struct Losses<'c, 'a> {
    /// With those that are given another package.
    providers: Vec<&'c Tracked<'a>>,
    definitions: Vec<&'c Tracked<'a>>,
    /// The clusters from which Crossplane itself goes.
    uninstalled: Vec<&'a str>,
    /// The Usages that stay.
    usages: Vec<&'c Tracked<'a>>,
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

    pub(super) fn judge_resource(
        &self,
        old: &'c Tracked<'a>,
        new: Option<&'c Tracked<'a>>,
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) {
        let parts = self.surroundings[0].parts_of(old);
        let recreation = new.filter(|new| new.is_recreated() && super::differs(old, new));
        let mut effects = Vec::new();
        for part in &parts {
            let departure = match (self.sync.deletion(old), recreation) {
                (Some(Departure { cause, remedy, .. }), _) => Some((cause.as_str(), *remedy)),
                (_, Some(_)) => Some((
                    "a sync deletes it and creates it again",
                    "Leave out `Force=true`, or the hook annotation.",
                )),
                _ => None,
            };
            if let Some(effect) = self.abandonment(part, losses) {
                effects.push(effect);
            } else if let Some((cause, remedy)) = departure {
                effects.extend(self.lose(part, cause, remedy, losses, found));
            }
        }
        let is_settled = self.sync.deletion(old).is_some() || !effects.is_empty();
        let allowed_as = old.identity.to_string();
        found.cloud.extend(
            effects.into_iter().map(|it| CloudEffect { allowed_as: allowed_as.clone(), ..it }),
        );
        match new {
            _ if is_settled => {}
            _ if self.comparison.before.inventory.apis.is_composite(&old.object) => {
                self.judge_composite(old, new, losses, found);
            }
            // One that has left Git and stays is still steered by its config.
            new => self.judge_part(&Part::whole(old), &Part::whole(new.unwrap_or(old)), found),
        }
    }

    /// Whether it stands for anything in the cloud, which a composed Deployment does not.
    pub(super) fn is_in_cloud(&self, part: &Part<'c, 'a>) -> bool {
        // Cluster API's templates only describe machines that others make.
        let is_template =
            STAKES.is_cloud_group(part.object.group) && part.object.kind.ends_with("Template");
        let states = [&self.comparison.before, &self.comparison.after];
        !is_template && states.iter().any(|state| state.is_resource(&part.object))
    }

    /// What deleting a part's object does. `cause` is a clause.
    pub(super) fn lose(
        &self,
        part: &Part<'c, 'a>,
        cause: &str,
        remedy: &str,
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) -> Option<CloudEffect> {
        let cause = text::sentence(cause);
        if !self.is_in_cloud(part) {
            if part.is_composed() {
                let change = ClusterChange::new(ClusterAction::Prune, part.owner);
                let change = ClusterChange { object: part.name(), reason: Some(cause), ..change };
                let is_volume = part.tracked().is_volume();
                found.cluster.push(if is_volume {
                    change.deleting_data("Its data is deleted.")
                } else {
                    change
                });
            }
            return None;
        }
        let object = &part.object;
        let what = match (part.wrapped(), external_name(object)) {
            (Some(inner), _) => format!("the {inner} inside it"),
            (_, Some(name)) => format!("`{name}` in the cloud"),
            _ if self.comparison.before.inventory.apis.is_composite(object) => {
                "what it has composed, which cannot all be seen here".to_owned()
            }
            _ => "the cloud resource".to_owned(),
        };
        let stuck = |why: &str, remedy| {
            part.effect(CloudAction::Stuck, format!("{cause} {why}")).remedy(remedy)
        };
        Some(if let Some(usage) = losses.usages.iter().find(|it| protects(it, part)) {
            stuck(
                &format!("{} refuses that.", usage.identity),
                "Remove the Usage in an earlier commit.",
            )
        } else if is_paused(object) {
            stuck(
                "It is paused, so the deletion hangs until it is resumed.",
                "Resume it in an earlier commit.",
            )
        } else if !deletes_in_cloud(object) || is_orphaned_by_annotation(object) {
            part.effect(CloudAction::Orphan, format!("{cause} By its policy, {what} stays."))
        } else if has_deletion_protection(object) {
            stuck(
                "It has deletion protection, so the deletion hangs.",
                "Switch that off in an earlier commit, or keep the resource.",
            )
        } else {
            part.effect(CloudAction::Delete, format!("{cause} That deletes {what}.")).remedy(remedy)
        })
    }

    /// The effect of losing its XRD, its Provider or Crossplane itself.
    fn abandonment(&self, part: &Part<'c, 'a>, losses: &Losses<'c, 'a>) -> Option<CloudEffect> {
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
        } else if losses.uninstalled.contains(&cluster) && self.sync.deletion(part.owner).is_none()
        {
            "Crossplane is uninstalled, so nothing looks after it any more.".to_owned()
        } else {
            return None;
        };
        self.is_in_cloud(part).then(|| part.effect(CloudAction::Strand, reason).remedy(IN_ORDER))
    }

    /// Whether an XRD defines a part's owner, or a composite between the two.
    fn is_made_through(&self, part: &Part<'c, 'a>, xrd: &Tracked<'a>) -> bool {
        let apis = &self.comparison.before.inventory.apis;
        let defines = |(group, kind)| {
            apis.defining(group, kind).iter().any(|api| api.definition.id == xrd.object.id)
        };
        let composites = self.surroundings[0].composites_of(part.owner);
        let above = composites.iter().filter(|it| part.route.starts_with(&it.nesting.join("/")));
        let mut types = above.filter_map(|it| it.composition?.composite_type());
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
        let parts = staying.flat_map(|old| match self.successor(old) {
            Some(new) => self.surroundings[1].parts_of(new),
            None => self.surroundings[0].parts_of(old),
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

    pub(super) fn add_creations(&self, new: &'c Tracked<'a>, found: &mut Forecast) {
        let parts = self.surroundings[1].parts_of(new);
        for part in parts.iter().filter(|part| part.is_composed() || parts.len() == 1) {
            self.add_creation(part, "It is new.", found);
        }
        self.add_unseen_parts(new, found);
    }

    pub(super) fn add_creation(&self, part: &Part<'c, 'a>, cause: &str, found: &mut Forecast) {
        if !self.is_in_cloud(part) {
            let change = ClusterChange::new(ClusterAction::Create, part.owner);
            found.cluster.extend(
                part.is_composed().then(|| ClusterChange { object: part.name(), ..change }),
            );
        } else if may(&part.object, "Create") {
            let name = external_name(&part.object).filter(|name| !has_unknown(name));
            let import =
                name.map(|name| format!(" If `{name}` exists in the cloud, it is taken over."));
            found.cloud.push(
                part.effect(CloudAction::Create, cause.to_owned() + &import.unwrap_or_default()),
            );
        }
    }
}

/// Whether a resource's management policies let its provider do this.
pub fn may(resource: &Object, action: &str) -> bool {
    let policies = Vec::from_iter(resource.root.texts_at("spec.managementPolicies"));
    policies.is_empty() || policies.contains(&"*") || policies.contains(&action)
}

pub fn is_paused(resource: &Object) -> bool {
    let policies = resource.root.at("spec.managementPolicies");
    resource.annotation("crossplane.io/paused").and_then(FileNode::text) == Some("true")
        || policies.is_some_and(|it| it.yaml.to_json() == serde_json::json!([]))
}

/// Whether a Provider is the one whose CRDs a resource is of. A family's member only depends on the family.
fn runs(provider: &Tracked, resource: &Object) -> bool {
    provider.object.package().zip(resource.provider_group()).is_some_and(|(package, group)| {
        package.serves(&group)
            && package.family().is_none_or(|(_, service)| service == group.service)
    })
}

/// Whether a Usage names a part, and stays although the part goes.
fn protects(usage: &Tracked, part: &Part) -> bool {
    let (of, identity) = (|path| usage.object.root.text_at(path), part.identity());
    usage.identity.cluster == identity.cluster
        && ["", identity.namespace].contains(&usage.identity.namespace)
        && of("spec.of.kind") == Some(identity.kind)
        && of("spec.of.resourceRef.name") == Some(identity.name)
        && usage.object.root.at("spec.by").is_none()
}

fn is_orphaned_by_annotation(resource: &Object) -> bool {
    FACTS.orphaning_annotations.iter().any(|(name, values)| {
        resource.annotation(name).and_then(FileNode::text).is_some_and(|value| values.has(value))
    })
}

fn has_deletion_protection(resource: &Object) -> bool {
    let settings = resource.root.at("spec.forProvider");
    let mut switches = FACTS.deletion_protection_fields.iter().filter_map(|it| settings?.get(it));
    match (switches.next(), resource.provider_group()) {
        (Some(switch), _) => switch.yaml.is_true(),
        (_, Some(group)) => {
            let kind = [resource.kind, group.service.unwrap_or_default(), group.provider].join(".");
            FACTS.protected_by_default.has(&kind)
        }
        _ => false,
    }
}
