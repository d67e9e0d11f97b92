//! The objects that Argo CD holds at one moment, and how they depend on each other.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use crate::inventory::crossplane::CHARTS;
use crate::inventory::{App, Identity, Inventory, Object};

pub struct Holding<'a> {
    pub identity: Identity<'a>,
    pub object: Object<'a>,
    pub app: &'a App<'a>,
}

pub struct Holdings<'a> {
    inventory: &'a Inventory<'a>,
    apps: BTreeMap<&'a str, &'a App<'a>>,
    objects: BTreeMap<Identity<'a>, Holding<'a>>,
    /// The names of all the apps that hold an object.
    holders: HashMap<Identity<'a>, Vec<&'a str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Pruned,
    /// Its Application goes, and has the finalizer.
    Cascaded,
    /// Another Application takes it over, but the old one may delete it first.
    Raced,
    /// It stays in the cluster, with no manifest behind it.
    Stranded,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kept => "would stay",
            Self::Pruned => "would be pruned",
            Self::Cascaded => "would be deleted with its Application",
            Self::Raced => "would move to another Application, and may be deleted on the way",
            Self::Stranded => "would be stranded outside Git",
        })
    }
}

impl<'a> Holdings<'a> {
    pub fn before(inventory: &'a Inventory<'a>) -> Self {
        Self::under(inventory, inventory.roots())
    }

    /// An Application that has lost its parent is no new root: the parent prunes it.
    pub fn after(inventory: &'a Inventory<'a>, before: &Holdings) -> Self {
        let old = before.inventory;
        let old_roots: HashSet<&str> = old.roots().iter().map(|&r| &*old.apps[r].name).collect();
        let mut roots = inventory.roots();
        roots.retain(|&root| {
            let name = inventory.apps[root].name.as_str();
            old_roots.contains(name) || before.app_named(name).is_none()
        });
        Self::under(inventory, roots)
    }

    fn under(inventory: &'a Inventory<'a>, roots: Vec<usize>) -> Self {
        let (apps, objects, holders) = Default::default();
        let mut holdings = Self { inventory, apps, objects, holders };
        for app in inventory.reach(roots).into_iter().map(|index| &inventory.apps[index]) {
            holdings.apps.insert(&app.name, app);
            for held in &app.holds {
                let identity = inventory.identity(app, held);
                holdings.objects.insert(identity, Holding { identity, object: held.object, app });
                holdings.holders.entry(identity).or_default().push(&app.name);
            }
        }
        holdings
    }

    pub fn iter(&self) -> impl Iterator<Item = &Holding<'a>> {
        self.objects.values()
    }

    pub fn get(&self, identity: &Identity<'a>) -> Option<&Holding<'a>> {
        self.objects.get(identity)
    }

    pub fn apps(&self) -> impl Iterator<Item = &'a App<'a>> {
        self.apps.values().copied()
    }

    pub fn app_named(&self, name: &str) -> Option<&'a App<'a>> {
        self.apps.get(name).copied()
    }

    /// The apps that install one of these charts.
    pub fn installers(&self, charts: &[&str]) -> impl Iterator<Item = &'a App<'a>> {
        self.apps()
            .filter(|app| self.inventory.pins_of(app).iter().any(|p| charts.contains(&p.name)))
    }

    /// What becomes of an earlier holding once these are the holdings.
    pub fn fate_of(&self, old: &Holding<'a>) -> Fate {
        let holders = self.holders.get(&old.identity);
        if holders.is_some_and(|names| names.contains(&old.app.name.as_str())) {
            return Fate::Kept;
        }
        let deletion = match self.app_named(&old.app.name) {
            Some(app) if app.prunes() && !old.object.has_sync_option("Prune=false") => Fate::Pruned,
            None if old.app.cascades() && !old.object.has_sync_option("Delete=false") => {
                Fate::Cascaded
            }
            _ if holders.is_some() => return Fate::Kept,
            _ => return Fate::Stranded,
        };
        if holders.is_some() { Fate::Raced } else { deletion }
    }

    /// Whether it is a managed resource, a composite resource or a claim.
    pub fn is_resource(&self, holding: &Holding<'a>) -> bool {
        holding.object.is_managed_resource() || self.inventory.apis.is_composite(&holding.object)
    }

    pub fn resources(&self) -> impl Iterator<Item = &Holding<'a>> {
        self.iter().filter(|holding| self.is_resource(holding))
    }

    /// The resources that go with a Namespace: those in it, or all if Crossplane runs there.
    pub fn resources_in(&self, namespace: &Holding) -> Vec<&Holding<'a>> {
        let Identity { cluster, name, .. } = namespace.identity;
        let runs_crossplane = self.installers(CHARTS).any(|app| {
            app.destination.cluster() == cluster
                && app.destination.namespace.as_deref() == Some(name)
        });
        let is_affected = |identity: Identity| {
            identity.cluster == cluster && (runs_crossplane || identity.namespace == name)
        };
        self.resources().filter(|holding| is_affected(holding.identity)).collect()
    }

    /// The ProviderConfig that a managed resource uses.
    pub fn config_of(&self, resource: &Holding<'a>) -> Option<&Holding<'a>> {
        let wanted = resource.object.config_ref()?;
        let namespace = if wanted.is_namespaced { resource.identity.namespace } else { "" };
        let (group, kind, name) = (wanted.group, wanted.kind, wanted.name);
        self.get(&Identity { group, kind, namespace, name, ..resource.identity })
    }

    /// What needs a package or a ProviderConfig. A Composition that stays counts, because its
    /// resources may have been made outside Git.
    pub fn users_of(&self, needed: &Holding<'a>, after: &Self) -> Vec<&Holding<'a>> {
        let is_user = |holding: &&Holding<'a>| {
            if !holding.object.is_composition() {
                return holding.object.is_managed_resource()
                    && needs(&holding.object, Some(holding.identity.namespace), needed);
            }
            let uses = |object: &Object| {
                object.composed().any(|composed| needs(&composed, None, needed))
                    || needed.object.kind == "Function"
                        && object.function_refs().any(|f| f.text() == Some(needed.identity.name))
            };
            after
                .get(&holding.identity)
                .is_some_and(|new| uses(&holding.object) && uses(&new.object))
        };
        let by_name =
            self.iter().filter(|h| h.identity.cluster == needed.identity.cluster).filter(is_user);
        by_name.chain(self.users_by_namespace(needed, after)).collect()
    }

    /// The composites that stay in the namespace after which a ProviderConfig is named, where their
    /// Composition patches the config's name in.
    fn users_by_namespace(&self, config: &Holding<'a>, after: &Self) -> Vec<&Holding<'a>> {
        const CONFIG_NAME: &str = "spec.providerConfigRef.name";
        let chooses_config = |composition: &Object| {
            composition.root.file.text.contains(CONFIG_NAME)
                && composition
                    .composed()
                    .any(|it| it.config_ref().is_some_and(|it| it.group == config.identity.group))
        };
        let compositions =
            self.iter().filter(|it| it.object.is_composition() && chooses_config(&it.object));
        let stays_there = |it: &&Holding<'a>| {
            it.identity.namespace == config.identity.name && after.get(&it.identity).is_some()
        };
        compositions.flat_map(|it| self.composed_by(it)).filter(stays_there).collect()
    }

    /// The composites and claims for which no Composition is left once this one has gone.
    pub fn composed_only_by(&self, composition: &Holding<'a>, after: &Self) -> Vec<&Holding<'a>> {
        let composite_type = composition.object.composite_type();
        if after.iter().any(|other| other.object.composite_type() == composite_type) {
            return Vec::new();
        }
        self.composed_by(composition)
    }

    /// The composites and claims of a Composition's type.
    fn composed_by(&self, composition: &Holding<'a>) -> Vec<&Holding<'a>> {
        let Some((group, kind)) = composition.object.composite_type() else { return Vec::new() };
        let definition_of =
            |group, kind| Some(self.inventory.apis.defining(group, kind).first()?.definition.id);
        let definition = definition_of(group, kind);
        let is_of_type = |holding: &&Holding<'a>| {
            let object = holding.object;
            object.is(group, kind)
                || definition.is_some() && definition == definition_of(object.group, object.kind)
        };
        self.iter().filter(is_of_type).collect()
    }
}

/// Whether a managed resource, in this namespace or in any, needs a Provider or ProviderConfig.
fn needs(resource: &Object, namespace: Option<&str>, needed: &Holding) -> bool {
    if let Some(package) = needed.object.package() {
        return match resource.provider_group() {
            _ if needed.object.kind != "Provider" => false,
            Some(group) => match package.family() {
                Some((cloud, None)) => cloud == group.provider,
                Some((cloud, service)) => cloud == group.provider && service == group.service,
                None => package.serves(&group),
            },
            None => {
                resource.group.split('.').any(|part| package.name.ends_with(&format!("-{part}")))
            }
        };
    }
    let config = needed.identity;
    match resource.config_ref() {
        Some(wanted) => {
            (wanted.group, wanted.kind, wanted.name) == (config.group, config.kind, config.name)
                && (!wanted.is_namespaced || namespace.is_none_or(|own| own == config.namespace))
        }
        None => {
            resource.group.ends_with(config.group)
                && resource.root.text_at("spec.providerConfigRef.name").unwrap_or("default")
                    == config.name
        }
    }
}
