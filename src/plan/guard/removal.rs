//! What it costs when an object goes.

use super::assessment::{Cause, Risk};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{App, Identity, Object};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::stakes::{UNSEEN_COMPOSITES, deletes_in_cloud, is_prerequisite};
use crate::plan::tracked::{Fate, Tracked};
use crate::text::some_of;

impl<'a> Comparison<'a> {
    pub(super) fn risk_of_losing(&self, lost: &Tracked<'a>, fate: Fate) -> Option<Risk> {
        let object = lost.object;
        let certain = |cause, effect: String| {
            let cause = match fate {
                Fate::OldSource => Cause::OldSource,
                Fate::Recreated => Cause::Recreation,
                _ => cause,
            };
            Some(Risk::Certain(cause, format!("{fate}, {effect}")))
        };
        let possible = |effect: String| Some(Risk::Possible(format!("{fate}, {effect}")));
        if self.before.is_resource(&object) {
            let effect = match fate {
                Fate::Stranded => "as would what it made in the cloud",
                _ if !deletes_in_cloud(&object) => {
                    "which leaves what it made in the cloud unmanaged"
                }
                _ => "which deletes what it made in the cloud",
            };
            certain(Cause::Removal, effect.to_owned())
        } else if lost.is_volume() && fate != Fate::Stranded {
            certain(Cause::Volume, "which deletes its data".to_owned())
        } else if lost.is_volume() || lost.claims_volumes() && fate != Fate::HandedOver {
            possible("and its data left on a volume that nothing manages".to_owned())
        } else if object.is(API_GROUP, XRD) {
            let composites = self.before.defined_by(lost.identity.cluster, &object);
            let is_used = composites.is_some_and(|it| !it.is_empty());
            let effect = match fate {
                Fate::Stranded => "with every resource of its kind",
                _ => "and deleting an XRD deletes every resource of its kind",
            };
            certain(if is_used { Cause::Removal } else { Cause::UnusedApi }, effect.to_owned())
        } else if let Some((group, kind)) = object.defined_kind().filter(|_| fate != Fate::Stranded)
        {
            let instances = self.before.in_group(lost.identity.cluster, group);
            let instances = instances.filter(|it| it.object.kind == kind);
            match some_of(instances.filter(|it| self.before.is_valuable(it))) {
                Some(instances) => certain(Cause::Removal, format!("taking {instances} with it")),
                None => possible("which deletes every object of its kind".to_owned()),
            }
        } else if object.is("", "Namespace") && fate != Fate::Stranded {
            let contents = self.contents_of(lost);
            let has_resources = contents.iter().any(|it| self.before.is_resource(&it.object));
            let cause = if has_resources { Cause::Removal } else { Cause::Volume };
            match some_of(contents) {
                Some(contents) => certain(cause, format!("taking {contents} with it")),
                None => possible("taking with it whatever was created there outside Git".into()),
            }
        } else if object.is_composition() {
            // Each composite keeps its Composition's name, so another of the same type is no help.
            let Some(composites) = some_of(self.before.composed_by(lost.identity.cluster, &object))
            else {
                return possible(format!("while it may compose {UNSEEN_COMPOSITES}"));
            };
            let is_alternative = |it: &Tracked| {
                it.identity != lost.identity
                    && it.object.composite_type() == object.composite_type()
            };
            match self.before.in_group(lost.identity.cluster, API_GROUP).any(is_alternative) {
                true => possible(format!("while it may compose {composites}")),
                false => certain(Cause::Removal, format!("while it composes {composites}")),
            }
        } else if object.is(PACKAGE_GROUP, "Configuration") {
            certain(Cause::Removal, "and with it the XRDs that it installs".to_owned())
        } else if object.package().is_some() || object.is_provider_config() {
            let users = self.before.users_of(lost, &self.after);
            match some_of(users.certain) {
                Some(users) => certain(Cause::Removal, format!("while in use by {users}")),
                None => possible(format!("and may be in use by {}", some_of(users.possible)?)),
            }
        } else {
            None
        }
    }

    /// The resources and volumes that go with a Namespace. If Crossplane runs there, all resources do.
    fn contents_of(&self, namespace: &Tracked<'a>) -> Vec<&Tracked<'a>> {
        let Identity { cluster, name, .. } = namespace.identity;
        let runs_crossplane = self.before.crossplane_installers().any(|app| {
            app.destination.cluster() == cluster
                && app.destination.namespace.as_deref() == Some(name)
        });
        let everywhere = runs_crossplane.then(|| self.before.resources()).into_iter().flatten();
        let everywhere = everywhere.filter(|it| it.identity.cluster == cluster);
        self.before.valuables_in(cluster, name).chain(everywhere).collect()
    }

    /// Crossplane itself going or moving while it has resources to manage.
    pub(super) fn risk_to_crossplane(&self, installer: &App) -> Option<Risk> {
        let cluster = installer.destination.cluster();
        let successor =
            self.after.crossplane_installers().find(|new| new.destination.cluster() == cluster);
        let is_uninstalled =
            installer.cascades() && self.after.app_named(&installer.name).is_none();
        let change = match successor.map(|new| new.destination.namespace.as_deref()) {
            _ if is_uninstalled => "would be deleted, which uninstalls Crossplane".to_owned(),
            None => "would no longer install Crossplane".to_owned(),
            Some(new) if new == installer.destination.namespace.as_deref() => return None,
            Some(new) => {
                format!("would move Crossplane to the namespace {}", new.unwrap_or("default"))
            }
        };
        let resources =
            some_of(self.before.resources().filter(|it| it.identity.cluster == cluster))?;
        Some(Risk::Certain(Cause::Removal, format!("{change}, while it manages {resources}")))
    }

    /// An Argo CD in another namespace is another Argo CD, which knows nothing of this one's objects.
    pub(super) fn risk_to_argocd(&self, root: &App) -> Option<Risk> {
        let (old, new) =
            (root.object.namespace?, self.after.app_named(&root.name)?.object.namespace?);
        let resources = (old != new).then(|| some_of(self.before.resources()))??;
        let reason = format!(
            "would move to an Argo CD in the namespace {new}, while this one manages {resources}"
        );
        Some(Risk::Certain(Cause::Removal, reason))
    }
}

/// Whether the guard knows what deleting an object of this kind does.
pub fn is_known(object: &Object) -> bool {
    FACTS.is_stateless(object.group, object.kind) || is_prerequisite(object)
}
