//! Which Applications make up the platform, and what they hold.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;

use super::ChooseRoot;
use crate::catalog::argocd;
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{ARGO_GROUP, App, Inventory, Object, Origin, Pin, PinKind};
use crate::text;

pub struct Survey<'a> {
    pub project: &'a Project,
    pub inventory: &'a Inventory<'a>,
    pub origin: &'a Origin,
    /// The top of the tree that installs Crossplane. It may be Crossplane's own Application.
    pub root: &'a App<'a>,
    /// The root's tree first, then the Applications that stand beside it. No rival root's are here.
    pub apps: Vec<&'a App<'a>>,
    /// What those hold, each with the first that does.
    held: Vec<Synced<'a>>,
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
        let mut rivals =
            among_tops(&|app| app.objects.iter().any(|held| held.object.package().is_some()));
        let installers = among_tops(&|app| chart_pin(inventory, app, CHARTS).is_some());
        // A tree that installs both Crossplane and packages beats one that does half of that.
        if rivals.iter().any(|top| installers.contains(top)) {
            rivals.retain(|top| installers.contains(top));
        } else if !installers.is_empty() {
            rivals = installers;
        }
        if rivals.is_empty() {
            return Err(nothing_found(inventory));
        }
        let root = choose(inventory, &rivals, root_file, choose_root)?;

        let own = inventory.reach([root]);
        let beside = inventory.reach(tops.iter().copied().filter(|top| !rivals.contains(top)));
        let apps: Vec<&App> =
            own.iter().chain(beside.difference(&own)).map(|app| &inventory.apps[*app]).collect();
        let mut seen = HashSet::new();
        let held = apps
            .iter()
            .flat_map(|app| app.objects.iter().map(|held| Synced { app, object: &held.object }));
        let held = held.filter(|it| seen.insert(it.object.id)).collect();
        Ok(Self { project, inventory, origin, root: &inventory.apps[root], apps, held })
    }

    pub fn held(&self) -> impl Iterator<Item = Synced<'a>> {
        self.held.iter().copied()
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = Synced<'a>> {
        self.held().filter(move |it| it.object.kind == kind)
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
        let of_packages = self.held().find(|it| it.object.package().is_some()).map(|it| it.app);
        of_packages.or(self.installer(CHARTS).map(|(app, _)| app)).unwrap_or(self.root)
    }

    /// Argo CD's own pin, and the Application that manages its install, if one does.
    pub fn argocd_install(&self) -> Option<(Option<&'a App<'a>>, Pin<'a>)> {
        let managed = self.installer(&[argocd::CHART]).map(|(app, pin)| (Some(app), pin));
        let is_by_hand = |pin: &&Pin| pin.name == argocd::CHART && pin.kind != PinKind::SourceChart;
        managed.or_else(|| self.inventory.pins.iter().find(is_by_hand).map(|pin| (None, *pin)))
    }

    /// The files that hold the platform's pins.
    pub fn pinning_files(&self) -> Vec<&'a str> {
        let of_apps = self
            .apps
            .iter()
            .flat_map(|app| self.inventory.pins_of(app))
            .chain(self.argocd_install().map(|(_, pin)| pin));
        let packages =
            self.held().filter(|it| it.object.package().is_some()).map(|it| it.object.path());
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
    rivals: &[usize],
    given: Option<&str>,
    choose_root: ChooseRoot,
) -> Result<usize> {
    let file_of = |app: &usize| inventory.apps[*app].object.path();
    let files: Vec<String> = rivals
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
    rivals
        .iter()
        .copied()
        .chain(0..inventory.apps.len())
        .find(|app| file_of(app) == file)
        .ok_or_else(|| {
            Error::input(format!("{file} holds no Application"))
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
