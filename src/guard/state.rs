//! The objects that Argo CD manages at one moment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::OnceLock;

use indexmap::IndexSet;

use super::assessment::some_of;
use super::facts::FACTS;
use super::races::would_sync;
use super::references::References;
use super::requirements;
use super::users::Consumers;
use crate::inventory::crossplane::{API_GROUP, CHARTS, PACKAGE_GROUP};
use crate::inventory::{ARGO_GROUP, App, FileNode, Identity, Inventory, Object, Origin};
use crate::repo::Snapshot;
use crate::tree;

pub const UNSEEN_COMPOSITES: &str = "composites in charts or outside Git";

/// An object, and one Application that manages it.
#[derive(Clone, Copy)]
pub struct Managed<'a> {
    pub identity: Identity<'a>,
    pub object: Object<'a>,
    pub app: &'a App<'a>,
    /// Whether kustomize changes it further, so that the manifest is not the whole truth.
    pub is_patched: bool,
    /// Whether the manifest is only in Git's history.
    pub has_left_git: bool,
}

pub struct DesiredState<'a> {
    pub inventory: &'a Inventory<'a>,
    pub snapshot: &'a Snapshot,
    pub origin: &'a Origin,
    roots: Vec<&'a App<'a>>,
    /// Several share a name, or an identity, only by mistake.
    apps: BTreeMap<&'a str, Vec<&'a App<'a>>>,
    /// Each list is sorted by the Application's name.
    objects: BTreeMap<Identity<'a>, Vec<Managed<'a>>>,
    /// Whether a package may define APIs that Git does not show.
    has_configurations: bool,
    consumers: OnceLock<Consumers<'a>>,
    references: OnceLock<References<'a>>,
    unseen_contents: OnceLock<Option<String>>,
    composites: OnceLock<Option<String>>,
    installers: OnceLock<Vec<&'a App<'a>>>,
    /// By cluster and namespace.
    valuables: OnceLock<HashMap<(&'a str, &'a str), Vec<Identity<'a>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Kept,
    Pruned,
    /// Its Application goes, and has the finalizer.
    Cascaded,
    /// Another Application takes it over, but the old one may delete it first.
    HandedOver,
    /// It moves to another folder, but its Application may look in the old one first.
    OldSource,
    /// A sync deletes it, and then applies it.
    Recreated,
    /// It stays in the cluster, with no manifest behind it.
    Stranded,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kept => "would stay",
            Self::Pruned => "would be pruned",
            Self::Cascaded => "would be deleted with its Application",
            Self::HandedOver => "would move to another Application, and may be deleted on the way",
            Self::OldSource => "may be deleted by a sync that still reads the old folder",
            Self::Recreated => "would be deleted and created again by a sync",
            Self::Stranded => "would be stranded outside Git",
        })
    }
}

impl fmt::Display for Managed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let note = if self.has_left_git { " (gone from Git, may still run)" } else { "" };
        write!(f, "{}{note}", self.identity)
    }
}

impl Managed<'_> {
    pub fn is_volume(&self) -> bool {
        let deletes_claims = || {
            let policy = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted";
            self.object.root.text_at(policy) == Some("Delete")
        };
        FACTS.is_volume(self.object.group, self.object.kind)
            || self.claims_volumes() && deletes_claims()
    }

    /// Whether the finalizer of its Application, if that has one, deletes it.
    pub fn is_deleted_with_its_application(&self) -> bool {
        let policy = self.object.annotation("helm.sh/resource-policy").and_then(FileNode::text);
        !self.object.has_sync_option("Delete=false")
            && self.object.defined_kind().is_none()
            && policy != Some("keep")
    }

    /// Whether its pods have volumes of their own, as a StatefulSet's may.
    pub fn claims_volumes(&self) -> bool {
        let root = self.object.root;
        FACTS.claim_template_fields.iter().any(|field| {
            root.items_at(field).next().is_some()
                || root.at(field).is_some_and(|it| !it.yaml.entries().is_empty())
        })
    }

    /// Whether a pod's volumes are deleted when there are fewer replicas.
    pub fn loses_volumes_when_scaled(&self) -> bool {
        let policy = "spec.persistentVolumeClaimRetentionPolicy.whenScaled";
        self.claims_volumes() && self.object.root.text_at(policy) == Some("Delete")
    }
}

impl<'a> DesiredState<'a> {
    /// What the Applications in the folder `home` manage, at any depth.
    ///
    /// One that had a parent `earlier` and has lost it is no new root: the parent prunes it.
    pub fn of(
        inventory: &'a Inventory<'a>,
        snapshot: &'a Snapshot,
        origin: &'a Origin,
        home: &str,
        earlier: Option<&DesiredState>,
    ) -> Self {
        let apps = &inventory.apps;
        let is_home = |&app: &usize| tree::is_within(apps[app].object.path(), home);
        let below_others = (0..apps.len()).filter(|&app| !apps[app].parents.iter().any(is_home));
        let mut roots: Vec<usize> = inventory.roots().into_iter().chain(below_others).collect();
        roots.retain(is_home);
        if let Some(earlier) = earlier {
            let old_roots: HashSet<&str> = earlier.roots.iter().map(|app| &*app.name).collect();
            roots.retain(|&root| {
                let name = apps[root].name.as_str();
                old_roots.contains(name) || earlier.app_named(name).is_none()
            });
        }
        let mut state = Self {
            inventory,
            snapshot,
            origin,
            roots: roots.iter().map(|&root| &apps[root]).collect(),
            apps: BTreeMap::new(),
            objects: BTreeMap::new(),
            has_configurations: inventory.of_kind(PACKAGE_GROUP, "Configuration").next().is_some(),
            consumers: OnceLock::new(),
            references: OnceLock::new(),
            unseen_contents: OnceLock::new(),
            composites: OnceLock::new(),
            installers: OnceLock::new(),
            valuables: OnceLock::new(),
        };
        for app in inventory.reach(roots).into_iter().map(|index| &apps[index]) {
            state.apps.entry(&app.name).or_default().push(app);
            for held in &app.objects {
                let (identity, is_patched) = (inventory.identity(app, held), held.is_patched);
                let managed =
                    Managed { identity, object: held.object, app, is_patched, has_left_git: false };
                // Nearly every object has one manifest, and a first push would reserve room for four.
                state
                    .objects
                    .entry(identity)
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(managed);
            }
        }
        state.objects.values_mut().for_each(|all| all.sort_by_key(|it| &it.app.name));
        state
    }

    /// Adds each of these that has no manifest here. Must come before any question is asked.
    pub fn with_unpruned(mut self, unpruned: &[Managed<'a>]) -> Self {
        for managed in unpruned {
            self.objects.entry(managed.identity).or_insert_with(|| vec![*managed]);
        }
        self
    }

    /// The name of an Application that manages an object from another state.
    pub fn manager_of(&self, identity: &Identity) -> Option<&'a str> {
        let objects: &BTreeMap<Identity, Vec<Managed<'a>>> = &self.objects;
        Some(&objects.get(identity)?.last()?.app.name)
    }

    /// Whether nothing holds back an Application's pruning: a missing or empty source, or a question.
    pub fn is_sure_to_prune(&self, app: &App<'a>) -> bool {
        app.prunes()
            && !app.has_sync_option("Prune=confirm")
            && (would_sync(app) || self.blind_spot(app).is_some())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Managed<'a>> {
        self.objects.values().flatten()
    }

    /// The objects of one API group in one cluster.
    pub fn in_group(&self, cluster: &'a str, group: &'a str) -> impl Iterator<Item = &Managed<'a>> {
        self.starting_at(cluster, group, "")
    }

    /// The same, from one kind on in the order of the alphabet.
    fn starting_at(
        &self,
        cluster: &'a str,
        group: &'a str,
        kind: &'a str,
    ) -> impl Iterator<Item = &Managed<'a>> {
        let first = Identity { cluster, group, kind, namespace: "", name: "" };
        let onwards = self.objects.range(first..).flat_map(|(_, state)| state);
        onwards.take_while(move |it| (it.identity.cluster, it.identity.group) == (cluster, group))
    }

    /// Every manifest of one object.
    pub fn all(&self, identity: &Identity<'a>) -> &[Managed<'a>] {
        self.objects.get(identity).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, identity: &Identity<'a>) -> Option<&Managed<'a>> {
        self.all(identity).last()
    }

    /// What one of these Applications manages.
    pub fn of_app<'s>(&'s self, app: &'a App<'a>) -> impl Iterator<Item = &'s Managed<'a>> {
        let identities = app.objects.iter().map(|held| self.inventory.identity(app, held));
        identities.filter_map(|identity| self.managed_by(&app.name, &identity).first())
    }

    /// The manifests of one object that the Applications of one name have.
    pub fn managed_by(&self, app: &str, identity: &Identity<'a>) -> &[Managed<'a>] {
        let all = self.all(identity);
        let rest = &all[all.partition_point(|it| *it.app.name < *app)..];
        &rest[..rest.partition_point(|it| it.app.name == app)]
    }

    pub fn roots(&self) -> &[&'a App<'a>] {
        &self.roots
    }

    pub fn apps(&self) -> impl Iterator<Item = &'a App<'a>> {
        self.apps.values().flatten().copied()
    }

    pub fn apps_named(&self, name: &str) -> &[&'a App<'a>] {
        self.apps.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn app_named(&self, name: &str) -> Option<&'a App<'a>> {
        self.apps_named(name).last().copied()
    }

    /// The apps that install Crossplane itself.
    pub fn crossplane_installers(&self) -> impl Iterator<Item = &'a App<'a>> {
        let installs =
            |app: &&App<'a>| self.inventory.pins_of(app).iter().any(|it| CHARTS.contains(&it.name));
        self.installers.get_or_init(|| self.apps().filter(installs).collect()).iter().copied()
    }

    /// The resources and volumes in one namespace of a cluster.
    pub fn valuables_in(
        &self,
        cluster: &'a str,
        namespace: &'a str,
    ) -> impl Iterator<Item = &Managed<'a>> {
        let by_namespace = self.valuables.get_or_init(|| {
            let mut found: HashMap<_, Vec<_>> = HashMap::new();
            for Managed { identity, .. } in self.iter().filter(|it| self.is_valuable(it)) {
                found.entry((identity.cluster, identity.namespace)).or_default().push(*identity);
            }
            found
        });
        by_namespace.get(&(cluster, namespace)).into_iter().flatten().filter_map(|it| self.get(it))
    }

    /// What becomes of an earlier holding once these are the holdings.
    pub fn fate_of(&self, old: &Managed<'a>) -> Fate {
        let successors = self.all(&old.identity);
        if !self.managed_by(&old.app.name, &old.identity).is_empty() {
            return Fate::Kept;
        }
        // An Application may sync a commit before its parent has given it that commit's policy.
        let prunes = |app: &App| {
            (app.prunes() || old.app.prunes()) && !old.object.has_sync_option("Prune=false")
        };
        let deletion = match self.app_named(&old.app.name) {
            Some(app) if prunes(app) => Fate::Pruned,
            None if old.app.cascades() && old.is_deleted_with_its_application() => Fate::Cascaded,
            _ if successors.is_empty() => return Fate::Stranded,
            _ => return Fate::Kept,
        };
        if successors.is_empty() { deletion } else { Fate::HandedOver }
    }

    /// Whether it stands for something in the cloud: a managed resource, a composite resource or a
    /// claim, or the like of another operator.
    pub fn is_resource(&self, object: &Object<'a>) -> bool {
        // By convention, that is where the composites of a Configuration have their settings.
        let is_packaged = object.root.at("spec.parameters").is_some()
            && (object.group.ends_with(".upbound.io") || self.has_configurations)
            && !FACTS.stateless_kinds.contains_key(object.group);
        object.is_managed_resource()
            || self.inventory.apis.is_composite(object)
            || is_packaged
            || FACTS.is_cloud_group(object.group)
    }

    /// Whether it is a resource or has data.
    pub fn is_valuable(&self, managed: &Managed<'a>) -> bool {
        self.is_resource(&managed.object) || managed.is_volume() || managed.claims_volumes()
    }

    /// Whether an Application has more than objects that can be applied again with nothing lost.
    pub fn has_much_to_lose(&self, app: &'a App<'a>) -> bool {
        let matters = |it: &Managed<'a>| {
            let object = &it.object;
            !FACTS.is_stateless(object.group, object.kind)
                || [ARGO_GROUP, PACKAGE_GROUP, API_GROUP].contains(&object.group)
                || self.is_valuable(it)
                || FACTS.is_read_by_others(object) && self.references().to(it).next().is_some()
        };
        !app.has_all_objects || self.blind_spot(app).is_some() || self.of_app(app).any(matters)
    }

    /// What Applications sync that cannot be listed, in a few words.
    pub fn unseen_contents(&self) -> Option<String> {
        let apps = || self.apps().filter(|app| self.blind_spot(app).is_some()).map(|app| &app.name);
        let words = || some_of(apps()).map(|apps| format!("the contents of {apps}"));
        self.unseen_contents.get_or_init(words).clone()
    }

    /// The composites in Git, in a few words.
    pub fn any_composites(&self) -> Option<String> {
        let composites = || self.iter().filter(|it| self.inventory.apis.is_composite(&it.object));
        self.composites.get_or_init(|| some_of(composites())).clone()
    }

    /// The same for those that may be anywhere else, if there is an API.
    pub fn unseen_composites(&self) -> Option<String> {
        let has_apis = self.has_configurations || self.inventory.apis.iter().next().is_some();
        has_apis.then(|| UNSEEN_COMPOSITES.to_owned())
    }

    pub fn references(&self) -> &References<'a> {
        self.references.get_or_init(|| References::among(self))
    }

    pub fn resources(&self) -> impl Iterator<Item = &Managed<'a>> {
        self.iter().filter(|managed| self.is_resource(&managed.object))
    }

    /// The composites and claims in a cluster whose type has this group and kind.
    pub fn composites_of(
        &self,
        cluster: &'a str,
        (group, kind): (&'a str, &'a str),
    ) -> Vec<&Managed<'a>> {
        let definition =
            self.inventory.apis.defining(group, kind).first().map(|api| api.definition);
        let claim = definition.and_then(|it| it.root.text_at("spec.claimNames.kind"));
        let of_kind = |kind| {
            self.starting_at(cluster, group, kind).take_while(move |it| it.identity.kind == kind)
        };
        [kind].into_iter().chain(claim).flat_map(of_kind).collect()
    }

    /// The composites and claims in a cluster that a Composition can compose, itself or as a part.
    pub fn composed_by(&self, cluster: &'a str, composition: &Object<'a>) -> Vec<&Managed<'a>> {
        let mut types = IndexSet::<_>::from_iter(composition.composite_type());
        let mut next = 0;
        while let Some(&(group, kind)) = types.get_index(next) {
            let composes_it = |outer: &&Object<'a>| {
                outer.composed().any(|part| part.is(group, kind))
                    || requirements::programs_in(outer).any(|program| program.contains(kind))
            };
            let outer = self.consumers().compositions_naming(group).iter().filter(composes_it);
            types.extend(outer.filter_map(Object::composite_type));
            next += 1;
        }
        types.into_iter().flat_map(|it| self.composites_of(cluster, it)).collect()
    }

    /// The ProviderConfig that a managed resource uses.
    pub fn config_of(&self, resource: &Managed<'a>) -> Option<&Managed<'a>> {
        let wanted = resource.object.config_ref()?;
        let namespace = if wanted.is_namespaced { resource.identity.namespace } else { "" };
        let (group, kind, name) = (wanted.group, wanted.kind, wanted.name);
        self.get(&Identity { group, kind, namespace, name, ..resource.identity })
    }

    /// Everything that needs a Provider.
    pub fn consumers(&self) -> &Consumers<'a> {
        self.consumers.get_or_init(|| Consumers::new(requirements::consumers(self)))
    }
}
