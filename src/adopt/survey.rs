//! Which Applications make up the platform, and what they manage.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;

use crate::catalog::{Cloud, argocd};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{ARGO_GROUP, App, Content, Inventory, Object, Origin, Pin, PinKind};
use crate::spec::{DEFAULT_CONFIG, Spec};
use crate::{text, tree};

/// Asks which of several root files is meant.
pub type ChooseRoot<'a> = &'a dyn Fn(&[String]) -> Result<String>;

pub struct Survey<'a> {
    pub project: &'a Project,
    pub inventory: &'a Inventory<'a>,
    pub origin: &'a Origin,
    /// The top of the tree that installs Crossplane. It may be Crossplane's own Application.
    pub root: &'a App<'a>,
    /// The root's tree first, then the trees beside it that install no Crossplane of their own.
    pub apps: Vec<&'a App<'a>>,
    /// What those manage, each object with the first Application that does.
    managed: Vec<Synced<'a>>,
}

#[derive(Clone, Copy)]
pub struct Synced<'a> {
    pub app: &'a App<'a>,
    pub object: &'a Object<'a>,
}

impl<'a> Survey<'a> {
    pub fn of(
        project: &'a Project,
        inventory: &'a Inventory<'a>,
        origin: &'a Origin,
        root_file: Option<&str>,
        choose_root: ChooseRoot,
    ) -> Result<Self> {
        let tops = inventory.roots();
        let reaches = |top: usize, test: &dyn Fn(&App) -> bool| {
            inventory.reach([top]).iter().any(|app| test(&inventory.apps[*app]))
        };
        let among_tops = |test: &dyn Fn(&App) -> bool| -> Vec<usize> {
            tops.iter().copied().filter(|top| reaches(*top, test)).collect()
        };
        let mut candidates =
            among_tops(&|app| app.objects.iter().any(|it| it.object.package().is_some()));
        let installers = among_tops(&|app| chart_pin(inventory, app, CHARTS).is_some());
        // A tree that installs both Crossplane and packages beats one that does half of that.
        if candidates.iter().any(|top| installers.contains(top)) {
            candidates.retain(|top| installers.contains(top));
        } else if !installers.is_empty() {
            candidates = installers;
        }
        if candidates.is_empty() {
            return Err(nothing_found(inventory));
        }
        let root = choose(inventory, &candidates, root_file, choose_root)?;

        let own = inventory.reach([root]);
        let beside = inventory.reach(tops.iter().copied().filter(|top| !candidates.contains(top)));
        let apps: Vec<&App> =
            own.iter().chain(beside.difference(&own)).map(|app| &inventory.apps[*app]).collect();
        let mut seen = HashSet::new();
        let managed = apps
            .iter()
            .flat_map(|app| app.objects.iter().map(|it| Synced { app, object: &it.object }));
        let managed = managed.filter(|it| seen.insert(it.object.id)).collect();
        Ok(Self { project, inventory, origin, root: &inventory.apps[root], apps, managed })
    }

    pub fn managed(&self) -> impl Iterator<Item = Synced<'a>> {
        self.managed.iter().copied()
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = Synced<'a>> {
        self.managed().filter(move |it| it.object.kind == kind)
    }

    /// A cloud's ProviderConfigs in the spec's scope, the default one first.
    pub fn configs(&self, spec: &Spec, cloud: Cloud) -> Vec<Synced<'a>> {
        let group = cloud.group(spec.crossplane.is_namespaced());
        let is_config = |it: &Synced| it.object.is_provider_config() && it.object.group == group;
        let mut configs: Vec<_> = self.managed().filter(is_config).collect();
        configs.sort_by_key(|it| {
            (it.object.name != DEFAULT_CONFIG, it.object.kind != "ClusterProviderConfig")
        });
        configs
    }

    pub fn app_named(&self, name: &str) -> Option<&'a App<'a>> {
        self.apps.iter().copied().find(|app| app.object.name == name)
    }

    /// The Application that installs one of these charts, and the chart's pin.
    pub fn installer(&self, charts: &[&str]) -> Option<(&'a App<'a>, Pin<'a>)> {
        self.apps.iter().find_map(|app| Some((*app, chart_pin(self.inventory, app, charts)?)))
    }

    pub fn parent_of(&self, app: &App) -> Option<&'a App<'a>> {
        let mut parents = app.parents.iter().map(|parent| &self.inventory.apps[*parent]);
        parents.find(|parent| self.apps.iter().any(|app| std::ptr::eq(*app, *parent)))
    }

    /// The folder in which most of an Application's children lie.
    pub fn folder_of_children(&self, app: &App) -> Option<&'a str> {
        commonest(
            app.children.iter().map(|child| self.inventory.apps[*child].object.root.file.folder()),
        )
    }

    /// An Application that stands for Crossplane's parts: one with packages, or else its installer.
    pub fn crossplane_member(&self) -> &'a App<'a> {
        let of_packages = self.managed().find(|it| it.object.package().is_some()).map(|it| it.app);
        of_packages.or(self.installer(CHARTS).map(|(app, _)| app)).unwrap_or(self.root)
    }

    /// Argo CD's own pin, and the Application that manages its install, if one does.
    pub fn argocd_install(&self) -> Option<(Option<&'a App<'a>>, Pin<'a>)> {
        let managed = self.installer(&[argocd::CHART]).map(|(app, pin)| (Some(app), pin));
        let is_by_hand = |pin: &&Pin| pin.name == argocd::CHART && pin.kind != PinKind::SourceChart;
        managed.or_else(|| self.inventory.pins.iter().find(is_by_hand).map(|pin| (None, *pin)))
    }

    /// The files that contain the platform's pins.
    pub fn pinning_files(&self) -> Vec<&'a str> {
        let of_apps = self
            .apps
            .iter()
            .flat_map(|app| self.inventory.pins_of(app))
            .chain(self.argocd_install().map(|(_, pin)| pin));
        let packages =
            self.managed().filter(|it| it.object.package().is_some()).map(|it| it.object.path());
        of_apps.map(|pin| &*pin.node.file.path).chain(packages).collect()
    }

    /// An object of Argo CD's install, whole or as a patch.
    pub fn install_part(&self, kind: &str, name: &str) -> Option<&'a Object<'a>> {
        let (_, pin) = self.argocd_install()?;
        let mut parts = self.inventory.patches.iter().chain(&self.inventory.objects);
        parts.find(|it| {
            it.kind == kind && it.name == name && it.root.file.folder() == pin.node.file.folder()
        })
    }
}

/// The folder of this repository that an Application syncs.
pub fn folder<'a>(app: &'a App<'a>) -> Option<&'a str> {
    app.sources.iter().find_map(|source| source.folder.as_deref())
}

/// The environment that an Application's `values-<env>.yaml` stands for.
pub fn environment_of_values<'a>(app: &'a App<'a>) -> Option<&'a str> {
    let chart = app.sources.iter().find(|it| it.content == Content::Helm && it.folder.is_some())?;
    chart.value_paths.iter().find_map(|path| {
        let (name, _extension) =
            tree::file_name(path.known()?).strip_prefix("values-")?.rsplit_once('.')?;
        Some(name)
    })
}

/// The value that comes most often; of several, the first.
pub fn commonest<T: std::hash::Hash + Eq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts: IndexMap<T, usize> = IndexMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

fn chart_pin<'a>(inventory: &Inventory<'a>, app: &App<'a>, charts: &[&str]) -> Option<Pin<'a>> {
    inventory
        .pins_of(app)
        .into_iter()
        .find(|pin| charts.contains(&pin.name) && pin.kind != PinKind::Package)
}

fn choose(
    inventory: &Inventory,
    candidates: &[usize],
    given: Option<&str>,
    choose_root: ChooseRoot,
) -> Result<usize> {
    let file_of = |app: &usize| inventory.apps[*app].object.path();
    let files: Vec<String> = candidates
        .iter()
        .map(file_of)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(str::to_owned)
        .collect();
    let file = match (given, &files[..]) {
        (Some(file), _) => file.to_owned(),
        (None, [only]) => only.clone(),
        (None, _) => choose_root(&files)?,
    };
    candidates
        .iter()
        .copied()
        .chain(0..inventory.apps.len())
        .find(|app| file_of(app) == file)
        .ok_or_else(|| {
            Error::input(format!("{file} contains no Application"))
                .at_flag("--root")
                .hint(format!("choose from {}", files.join(", ")))
        })
}

fn nothing_found(inventory: &Inventory) -> Error {
    let applications = inventory.of_kind(ARGO_GROUP, "Application").count();
    let packages = inventory.objects.iter().filter(|object| object.package().is_some()).count();
    let hint = if applications > 0 && packages > 0 {
        "if the Applications know this repository by another URL, give it with --repo-url; \
         what Helm templates produce cannot be seen"
    } else {
        "for a new platform, run `planewright init`"
    };
    let sought = "an Argo CD Application that installs the chart `crossplane`, \
                  or that syncs a Crossplane Provider from here";
    let found = [(applications, "Application"), (packages, "Crossplane package")]
        .map(|(number, noun)| text::count(number, noun));
    Error::input("this is not an Argo CD repository with Crossplane; nothing was written")
        .details([format!("looked for {sought}"), format!("found {}", text::join_and(&found))])
        .hint(hint)
}
