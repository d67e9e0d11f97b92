//! The objects that each Application creates, updates, prunes and leaves behind.

use super::sync::{AppDeparture, Departure};
use super::{
    ClusterAction, ClusterChange, Forecast, Forecaster, diff, differs, is_recreated, rbac, secrets,
};
use crate::inventory::crossplane::{API_GROUP, XRD};
use crate::inventory::{ARGO_GROUP, App, IN_CLUSTER, Identity, Object};
use crate::plan::comparison::Comparison;
use crate::plan::requirements::composed_names;
use crate::plan::stakes::deletes_in_cloud;
use crate::plan::tracked::Tracked;
use crate::text::{sentence, some_of};

impl<'a> Forecaster<'_, 'a> {
    pub(super) fn add_cluster(&self, found: &mut Forecast) {
        self.add_departures(found);
        for old in self.comparison.before.each_once() {
            if let Some(new) = self.successor(old) {
                self.add_update(old, new, found);
            }
        }
        self.additions().for_each(|new| found.cluster.push(creation(new)));
        self.add_loose_apps(found);

        let Comparison { before, after, .. } = self.comparison;
        let changed = [(before, after), (after, before)].into_iter().flat_map(|(own, other)| {
            let secrets = own.iter().filter(|it| it.object.is("", "Secret"));
            secrets.filter(|it| other.get(&it.identity).is_none_or(|other| differs(it, other)))
        });
        secrets::hide_values_of(
            changed.map(|it| it.object),
            found.cluster.iter_mut().map(|it| &mut it.diff),
        );
    }

    pub(super) fn add_departures(&self, found: &mut Forecast) {
        let judged =
            self.sync.departures().filter(|it| (self.comparison.is_judged)(it.managed.app));
        for Departure { managed, is_deleted, cause, remedy } in judged {
            let action = if *is_deleted { ClusterAction::Prune } else { ClusterAction::Keep };
            let change = ClusterChange {
                reason: Some(sentence(cause)),
                ..ClusterChange::new(action, managed)
            };
            let object = &managed.object;
            let namespace = Identity {
                group: "",
                kind: "Namespace",
                namespace: "",
                name: managed.identity.namespace,
                ..managed.identity
            };
            let loses_namespace = || {
                self.comparison
                    .before
                    .get(&namespace)
                    .is_some_and(|it| self.sync.deletion(it).is_some())
            };
            let warning = match () {
                () if !is_deleted => None,
                () if managed.is_volume() || managed.claims_volumes() && loses_namespace() => {
                    found.cluster.push(
                        change.deleting_data(format!("{} {remedy}", self.fate_of_data(managed))),
                    );
                    continue;
                }
                () if managed.claims_volumes() => Some("Its volumes stay behind."),
                () if object.is("", "Namespace") => {
                    Some("All that is in it goes too, in Git or not.")
                }
                () if object.defined_kind().is_some() || object.is(API_GROUP, XRD) => {
                    Some("Every object of its kind goes too, in Git or not.")
                }
                () if object.package().is_some() => {
                    Some("The CRDs that it installed go too, with their objects.")
                }
                () => None,
            };
            found.cluster.push(ClusterChange { warning: warning.map(str::to_owned), ..change });
        }
    }

    fn fate_of_data(&self, volume: &Tracked<'a>) -> &'static str {
        let name = volume.object.root.text_at("spec.volumeName").unwrap_or(volume.identity.name);
        let identity = Identity {
            group: "",
            kind: "PersistentVolume",
            namespace: "",
            name,
            ..volume.identity
        };
        let policy =
            |it: &Tracked<'a>| it.object.root.text_at("spec.persistentVolumeReclaimPolicy");
        match self.comparison.before.get(&identity).map(policy) {
            Some(None | Some("Retain")) => {
                "The volume is released, and by its reclaim policy its data stays."
            }
            _ => "Its data is deleted, unless its storage class retains that.",
        }
    }

    fn add_update(&self, old: &Tracked<'a>, new: &Tracked<'a>, found: &mut Forecast) {
        let is_moved = self.comparison.before.managed_by(&new.app.name, &old.identity).is_empty();
        if is_recreated(old, new) && self.comparison.before.is_valuable(old) {
            let reason = Some("A sync deletes it, and creates it again.".to_owned());
            let change = ClusterChange { reason, ..ClusterChange::new(ClusterAction::Prune, new) };
            found.cluster.push(if old.is_volume() {
                change.deleting_data("Its data is deleted.")
            } else {
                change
            });
        }
        if !is_moved && !differs(old, new) {
            return;
        }
        let diff = diff::between(&old.object, &new.object);
        if diff.text.is_empty() && !is_moved {
            found.folded += usize::from(diff.has_folded);
            return;
        }
        let change = ClusterChange {
            diff: diff.text,
            reason: is_moved.then(|| format!("It is taken over from `{}`.", old.app.name)),
            warning: self.warning_on_update(old, new),
            ..ClusterChange::new(ClusterAction::Update, new)
        };
        let replicas = |it: &Tracked| {
            it.object
                .root
                .at("spec.replicas")
                .and_then(|it| it.yaml.to_json().as_u64())
                .unwrap_or(1)
        };
        let warning =
            "The data of the replicas that go is deleted, unless `whenScaled` is `Retain`.";
        let loses_data = new.loses_volumes_when_scaled() && replicas(new) < replicas(old);
        found.cluster.push(if loses_data { change.deleting_data(warning) } else { change });
    }

    fn warning_on_update(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> Option<String> {
        let (was, is) = (&old.object, &new.object);
        let served = |crd: &Object<'a>| {
            let versions = crd.root.items_at("spec.versions").filter(|it| it.is_true_at("served"));
            Vec::from_iter(versions.filter_map(|it| it.text_at("name")))
        };
        if was.defined_kind().is_some() || was.is(API_GROUP, XRD) {
            let dropped = served(was).into_iter().find(|it| !served(is).contains(it));
            return dropped.map(|version| format!("It no longer serves `{version}`."));
        }
        if was.is_composition() {
            let (had, has) = (composed_names(was), composed_names(is));
            let lost = some_of(had.difference(&has).map(|name| format!("`{name}`")))?;
            return Some(format!(
                "It no longer composes {lost}, also for composites that are not in Git."
            ));
        }
        if was.is_managed_resource() && !deletes_in_cloud(was) && deletes_in_cloud(is) {
            return Some(
                "It loses its protection: from now on, deleting it deletes the cloud resource."
                    .to_owned(),
            );
        }
        rbac::widening(Some(was), is)
    }

    /// Roots and generated Applications, which are among no Application's objects.
    fn add_loose_apps(&self, found: &mut Forecast) {
        let Comparison { before, after, .. } = self.comparison;
        for AppDeparture { app, is_deleted, cause } in &self.sync.loose_apps {
            let action = if *is_deleted { ClusterAction::Prune } else { ClusterAction::Keep };
            let change = as_object(app).map(|it| ClusterChange::new(action, &it));
            found
                .cluster
                .extend(change.map(|it| ClusterChange { reason: Some(sentence(cause)), ..it }));
        }
        let is_loose = |app: &&App<'a>| {
            let manages_itself = || app.objects.iter().any(|it| it.object.id == app.object.id);
            !app.is_assumed && (app.is_generated() || app.parents.is_empty() && !manages_itself())
        };
        for new in after.apps().filter(is_loose).filter_map(as_object) {
            match before.app_named(&new.app.name).and_then(as_object) {
                None if self.sight.is_sure_to_come(&new) => found.cluster.push(creation(&new)),
                Some(old) if differs(&old, &new) => {
                    let diff = diff::between(&old.object, &new.object).text;
                    let change = ClusterChange::new(ClusterAction::Update, &new);
                    found
                        .cluster
                        .extend((!diff.is_empty()).then_some(ClusterChange { diff, ..change }));
                }
                _ => {}
            }
        }
    }
}

fn creation(new: &Tracked) -> ClusterChange {
    ClusterChange {
        diff: diff::of_new(&new.object),
        warning: rbac::widening(None, &new.object),
        ..ClusterChange::new(ClusterAction::Create, new)
    }
}

/// An Application's own manifest, as if it managed that.
fn as_object<'a>(app: &'a App<'a>) -> Option<Tracked<'a>> {
    let object = Object { kind: "Application", name: &app.name, root: app.manifest, ..app.object };
    let namespace = object.namespace.unwrap_or_default();
    let identity = Identity {
        cluster: IN_CLUSTER,
        group: ARGO_GROUP,
        kind: object.kind,
        namespace,
        name: &app.name,
    };
    (!app.is_assumed).then_some(Tracked {
        identity,
        object,
        app,
        is_patched: false,
        has_left_git: false,
    })
}
