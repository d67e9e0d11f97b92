//! The objects that Argo CD manages at one moment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use super::references::References;
use super::requirements;
use super::tracked::{Fate, Tracked};
use super::users::Consumers;
use crate::inventory::crossplane::{CHARTS, PACKAGE_GROUP};
use crate::inventory::{App, Identity, Inventory, Managed, Origin, Source};
use crate::repo::Snapshot;
use crate::tree;
use crate::yaml::Node;

pub struct DesiredState<'a> {
    pub inventory: &'a Inventory<'a>,
    pub snapshot: &'a Snapshot,
    pub origin: &'a Origin,
    pub roots: Vec<&'a App<'a>>,
    /// Several share a name, or an identity, only by mistake.
    apps: BTreeMap<&'a str, Vec<&'a App<'a>>>,
    /// Each list is sorted by the Application's name.
    objects: BTreeMap<Identity<'a>, Vec<Tracked<'a>>>,
    /// Whether a package may define APIs that Git does not show.
    pub has_configurations: bool,
    pub cache: Cache<'a>,
}

/// Answers that take a pass over all objects, each worked out when it is first asked for.
#[derive(Default)]
pub struct Cache<'a> {
    consumers: OnceLock<Consumers<'a>>,
    pub references: OnceLock<References<'a>>,
    installers: OnceLock<Vec<&'a App<'a>>>,
    pub pin_nodes: OnceLock<HashMap<*const Node, &'a str>>,
    pub unseen_contents: OnceLock<Option<String>>,
    pub composites: OnceLock<Option<String>>,
    /// By cluster and namespace.
    pub valuables: OnceLock<HashMap<(&'a str, &'a str), Vec<Identity<'a>>>>,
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
        let roots = Self::roots_in(inventory, home, earlier);
        Self::below(roots, inventory, snapshot, origin)
    }

    fn roots_in(inventory: &Inventory, home: &str, earlier: Option<&DesiredState>) -> Vec<usize> {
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
        roots
    }

    /// What these Applications manage, at any depth.
    pub fn below(
        roots: Vec<usize>,
        inventory: &'a Inventory<'a>,
        snapshot: &'a Snapshot,
        origin: &'a Origin,
    ) -> Self {
        let apps = &inventory.apps;
        let mut state = Self {
            inventory,
            snapshot,
            origin,
            roots: roots.iter().map(|&root| &apps[root]).collect(),
            apps: BTreeMap::new(),
            objects: BTreeMap::new(),
            has_configurations: inventory.of_kind(PACKAGE_GROUP, "Configuration").next().is_some(),
            cache: Cache::default(),
        };
        for app in inventory.reach(roots).into_iter().map(|index| &apps[index]) {
            state.apps.entry(&app.name).or_default().push(app);
            for synced @ &Managed { object, is_patched, .. } in &app.objects {
                let identity = inventory.identity(app, synced);
                let managed = Tracked { identity, object, app, is_patched, has_left_git: false };
                // Nearly every object has one manifest, and a first push would reserve room for four.
                let manifests = state.objects.entry(identity);
                manifests.or_insert_with(|| Vec::with_capacity(1)).push(managed);
            }
        }
        state.objects.values_mut().for_each(|all| all.sort_by_key(|it| &it.app.name));
        state
    }

    /// Adds each of these that has no manifest here. Must come before any question is asked.
    pub fn with_unpruned(mut self, unpruned: &[Tracked<'a>]) -> Self {
        for managed in unpruned {
            self.objects.entry(managed.identity).or_insert_with(|| vec![*managed]);
        }
        self
    }

    /// The name of an Application that manages an object from another state.
    pub fn manager_of(&self, identity: &Identity) -> Option<&'a str> {
        let objects: &BTreeMap<Identity, Vec<Tracked<'a>>> = &self.objects;
        Some(&objects.get(identity)?.last()?.app.name)
    }

    /// Whether an Application prunes, and neither a missing or empty source nor `Prune=confirm` stops it.
    pub fn is_sure_to_prune(&self, app: &App<'a>) -> bool {
        app.prunes()
            && !app.has_sync_option("Prune=confirm")
            && (would_sync(app) || self.blind_spot(app).is_some())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tracked<'a>> {
        self.objects.values().flatten()
    }

    /// One manifest of each object, though several Applications may have one.
    pub fn each_once(&self) -> impl Iterator<Item = &Tracked<'a>> {
        self.objects.values().filter_map(|all| all.last())
    }

    /// The objects of one API group in one cluster.
    pub fn in_group(&self, cluster: &'a str, group: &'a str) -> impl Iterator<Item = &Tracked<'a>> {
        self.starting_at(cluster, group, "")
    }

    /// Like [`Self::in_group`], without the kinds that sort before `kind`.
    pub fn starting_at(
        &self,
        cluster: &'a str,
        group: &'a str,
        kind: &'a str,
    ) -> impl Iterator<Item = &Tracked<'a>> {
        let first = Identity { cluster, group, kind, namespace: "", name: "" };
        let onwards = self.objects.range(first..).flat_map(|(_, manifests)| manifests);
        onwards.take_while(move |it| (it.identity.cluster, it.identity.group) == (cluster, group))
    }

    /// Every manifest of one object.
    pub fn all(&self, identity: &Identity<'a>) -> &[Tracked<'a>] {
        self.objects.get(identity).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, identity: &Identity<'a>) -> Option<&Tracked<'a>> {
        self.all(identity).last()
    }

    /// What one of these Applications manages.
    pub fn of_app<'s>(&'s self, app: &'a App<'a>) -> impl Iterator<Item = &'s Tracked<'a>> {
        let identities = app.objects.iter().map(|managed| self.inventory.identity(app, managed));
        identities.filter_map(|identity| self.managed_by(&app.name, &identity).first())
    }

    /// The manifests of one object that the Applications of one name have.
    pub fn managed_by(&self, app: &str, identity: &Identity<'a>) -> &[Tracked<'a>] {
        let all = self.all(identity);
        let rest = &all[all.partition_point(|it| *it.app.name < *app)..];
        &rest[..rest.partition_point(|it| it.app.name == app)]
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
        self.cache.installers.get_or_init(|| self.apps().filter(installs).collect()).iter().copied()
    }

    /// What becomes of an object of an earlier state once this state is synced.
    pub fn fate_of(&self, old: &Tracked<'a>) -> Fate {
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

    /// Everything that needs a Provider.
    pub fn consumers(&self) -> &Consumers<'a> {
        self.cache.consumers.get_or_init(|| Consumers::new(requirements::consumers(self)))
    }
}

/// Argo CD does not sync a source that is gone or does not build, nor an empty one unless it may.
pub fn would_sync(app: &App) -> bool {
    let builds = |it: &Source| it.misread_kustomizations().next().is_none();
    app.has_all_objects
        && app.sources.iter().all(builds)
        && (!app.objects.is_empty()
            || app.manifest.is_true_at("spec.syncPolicy.automated.allowEmpty"))
}
