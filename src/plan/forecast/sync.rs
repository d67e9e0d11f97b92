//! Which objects Argo CD and Kubernetes delete, and which stay behind without a manifest.
//!
//! ```text
//! a manifest goes ─► pruned ─┬─► an Application's finalizer ─► its objects ─► …
//!                            ├─► an ApplicationSet's Applications ─► …
//!                            └─► a Namespace's contents, a CRD's objects
//! ```

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::sight::Sight;
use crate::expand::compose::unknown;
use crate::inventory::{App, Identity};
use crate::plan::comparison::Comparison;
use crate::plan::tracked::{Tracked, differ_at};

const PROTECT: &str = "To keep it, annotate it with `argocd.argoproj.io/sync-options: Prune=false,Delete=false` in an earlier commit.";

/// An object that does not simply stay.
pub struct Departure<'c, 'a> {
    pub managed: &'c Tracked<'a>,
    pub is_deleted: bool,
    /// A clause that starts with a name or a small letter.
    pub cause: String,
    /// How to avoid a deletion.
    pub remedy: &'static str,
}

pub struct Sync<'c, 'a> {
    comparison: &'c Comparison<'a>,
    departures: BTreeMap<Identity<'a>, Departure<'c, 'a>>,
    /// The Applications that come from no manifest of their own that a parent manages.
    pub loose_apps: Vec<AppDeparture<'a>>,
    /// The Applications that are deleted with all that they manage.
    cascaded: HashSet<&'a str>,
    pub has_cascade: bool,
    open: Vec<Identity<'a>>,
}

pub struct AppDeparture<'a> {
    pub app: &'a App<'a>,
    pub is_deleted: bool,
    pub cause: String,
}

impl<'c, 'a> Sync<'c, 'a> {
    pub fn of(comparison: &'c Comparison<'a>, sight: &Sight<'c, 'a>) -> Self {
        let mut sync = Self {
            comparison,
            departures: BTreeMap::new(),
            loose_apps: Vec::new(),
            cascaded: HashSet::new(),
            has_cascade: false,
            open: Vec::new(),
        };
        for (old, new) in comparison.kept_apps() {
            sync.prune(old, new, sight);
        }
        sync.drop_generated(sight);
        sync.leave_roots();
        sync.follow();
        sync.prune_by_old_sources();
        sync.follow();
        sync.has_cascade = !sync.cascaded.is_empty();
        sync
    }

    pub fn departure(&self, old: &Tracked<'a>) -> Option<&Departure<'c, 'a>> {
        self.departures.get(&old.identity)
    }

    pub fn deletion(&self, old: &Tracked<'a>) -> Option<&Departure<'c, 'a>> {
        self.departure(old).filter(|it| it.is_deleted)
    }

    pub fn departures(&self) -> impl Iterator<Item = &Departure<'c, 'a>> {
        self.departures.values()
    }

    pub fn deletions(&self) -> impl Iterator<Item = &Departure<'c, 'a>> {
        self.departures().filter(|it| it.is_deleted)
    }

    pub fn is_cascaded(&self, app: &App) -> bool {
        self.cascaded.contains(app.name.as_str())
    }

    fn delete(&mut self, managed: &'c Tracked<'a>, cause: String, remedy: &'static str) {
        if self.deletion(managed).is_none() {
            let departure = Departure { managed, is_deleted: true, cause, remedy };
            self.departures.insert(managed.identity, departure);
            self.open.push(managed.identity);
        }
    }

    /// An object that another Application takes over is not left behind.
    fn keep(&mut self, managed: &'c Tracked<'a>, cause: String) {
        let is_taken_over = self.comparison.after.get(&managed.identity).is_some();
        if !is_taken_over && self.departure(managed).is_none() {
            let departure = Departure { managed, is_deleted: false, cause, remedy: "" };
            self.departures.insert(managed.identity, departure);
            self.open.push(managed.identity);
        }
    }

    fn prune(&mut self, old: &'a App<'a>, new: &'a App<'a>, sight: &Sight<'c, 'a>) {
        let Comparison { before, after, .. } = self.comparison;
        let name = &old.name;
        for managed in before.of_app(old) {
            // Two Applications that have long shared an object do not prune it from each other.
            let had_it =
                |it: &Tracked| !before.managed_by(&it.app.name, &managed.identity).is_empty();
            if after.all(&managed.identity).iter().any(had_it) || managed.is_hook() {
                continue;
            }
            if sight.is_halted(new) {
                if !after.inventory.files.has_file(managed.object.path()) {
                    self.keep(
                        managed,
                        format!("`{name}` cannot make its manifests, and so prunes nothing"),
                    );
                }
            } else if !sight.is_sure_to_go(managed) {
                continue;
            } else if let Some(obstacle) = obstacle_to_pruning(managed, new) {
                self.keep(managed, obstacle);
            } else if let Some(heir) = after.get(&managed.identity) {
                let cause =
                    format!("`{name}` prunes it, unless `{}` takes it over first", heir.app.name);
                self.delete(managed, cause, PROTECT);
            } else if new.prunes() {
                self.delete(managed, format!("`{name}` prunes it, since it has left Git"), PROTECT);
            } else {
                let cause = format!("`{name}` prunes it before it gets its new sync policy");
                self.delete(managed, cause, "Switch pruning off in an earlier commit.");
            }
        }
    }

    /// The Applications that an ApplicationSet which stays no longer generates.
    fn drop_generated(&mut self, sight: &Sight<'c, 'a>) {
        let Comparison { before, after, .. } = self.comparison;
        let generated = after.apps().filter(|app| app.is_generated());
        let generated = generated.into_group_map_by(|app| app.object.name);
        let sets = after.inventory.objects.iter().filter(|it| it.kind == "ApplicationSet");
        let sets: HashMap<&str, _> = sets.map(|set| (set.name, set)).collect();
        let failing =
            after.inventory.set_problems.iter().filter(|it| it.problem.hides_applications());
        let failing: HashSet<&str> = failing.map(|it| it.set.name).collect();
        for old in before.apps().filter(|app| app.is_generated()) {
            let set = old.object.name;
            let is_its_own = |it: &&App| it.is_generated() && it.object.name == set;
            let Some(new_set) = sets.get(set) else { continue };
            let mut parents = old
                .parents
                .iter()
                .filter_map(|&it| after.app_named(&before.inventory.apps[it].name));
            if after.apps_named(&old.name).iter().any(is_its_own)
                || generated.get(set).into_iter().flatten().any(|new| may_stand_for(new, old))
                || failing.contains(set)
                || parents.any(|parent| sight.is_halted(parent))
                || self.has_departed(old)
            {
                continue;
            }
            let policy = new_set.root.text_at("spec.syncPolicy.applicationsSync");
            let is_deleted = !matches!(policy, Some("create-only" | "create-update"));
            let cause = format!("ApplicationSet `{set}` no longer generates `{}`", old.name);
            self.end_app(old, is_deleted, cause);
        }
    }

    /// Whether the manifest of an Application, or of its ApplicationSet, has left its parent.
    fn has_departed(&self, app: &App<'a>) -> bool {
        self.open.iter().any(|it| it.name == app.object.name && it.kind == app.object.kind)
    }

    /// Nothing deletes what was applied by hand.
    fn leave_roots(&mut self) {
        let Comparison { before, after, .. } = self.comparison;
        let ended: HashSet<&str> = self.loose_apps.iter().map(|it| it.app.name.as_str()).collect();
        let is_gone = |root: &&&App| {
            after.app_named(&root.name).is_none() && !ended.contains(root.name.as_str())
        };
        for &root in before.roots.iter().filter(is_gone).collect_vec() {
            self.end_app(root, false, format!("no Application manages `{}`", root.name));
        }
    }

    /// Goes from each departure to those that it causes.
    fn follow(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let before = &self.comparison.before;
        let apps = before.apps().into_group_map_by(|app| app.object.id);
        let by_namespace =
            before.each_once().into_group_map_by(|it| (it.identity.cluster, it.identity.namespace));
        while let Some(identity) = self.open.pop() {
            let Departure { managed, is_deleted, ref cause, .. } = self.departures[&identity];
            let (object, cause) = (managed.object, cause.clone());
            for &app in apps.get(&object.id).into_iter().flatten() {
                let parent = &managed.app.name;
                let cause = match (app.is_generated(), is_deleted) {
                    (true, true) => format!(
                        "ApplicationSet `{}` is deleted, and with it `{}`",
                        object.name, app.name
                    ),
                    (false, true) => format!("`{parent}` deletes the Application `{}`", app.name),
                    (_, false) => cause.clone(),
                };
                self.end_app(app, is_deleted, cause);
            }
            if is_deleted && object.is("", "Namespace") {
                for &inside in
                    by_namespace.get(&(identity.cluster, identity.name)).into_iter().flatten()
                {
                    let cause =
                        format!("Namespace `{}` is deleted with all that is in it", identity.name);
                    self.delete(
                        inside,
                        cause,
                        "Keep the Namespace: no annotation protects what is in one.",
                    );
                }
            } else if let Some((group, kind)) = object.defined_kind().filter(|_| is_deleted) {
                for instance in
                    before.in_group(identity.cluster, group).filter(|it| it.identity.kind == kind)
                {
                    let cause = format!("its CRD `{}` is deleted", identity.name);
                    self.delete(
                        instance,
                        cause,
                        "Keep the CRD, or give it `Prune=false` in an earlier commit.",
                    );
                }
            }
        }
    }

    /// What becomes of the objects of an Application that is deleted, or that only leaves Git.
    fn end_app(&mut self, app: &'a App<'a>, is_deleted: bool, cause: String) {
        let (name, cascades) = (&app.name, is_deleted && app.cascades());
        let remedy = match app.is_generated() {
            true => {
                "Set `preserveResourcesOnDeletion: true` on the ApplicationSet in an earlier commit."
            }
            false => "Take the finalizer off the Application in an earlier commit.",
        };
        self.cascaded.extend(cascades.then_some(name.as_str()));
        for managed in self.comparison.before.of_app(app).filter(|it| !it.is_hook()) {
            let waits = ["Delete=confirm", "Prune=confirm"].iter().any(|option| {
                managed.object.has_sync_option(option) || app.has_sync_option(option)
            });
            match (is_deleted, cascades) {
                (false, _) => {
                    self.keep(managed, format!("`{name}` has left Git, and goes on running"))
                }
                (_, false) => {
                    self.keep(managed, format!("`{name}` is deleted without its objects"))
                }
                _ if !managed.is_deleted_with_its_application() => {
                    self.keep(managed, format!("the finalizer of `{name}` passes over it"));
                }
                _ if waits => self.keep(
                    managed,
                    format!("the finalizer of `{name}` deletes it once someone confirms that"),
                ),
                _ => self.delete(
                    managed,
                    format!("{cause}, whose finalizer deletes what it manages"),
                    remedy,
                ),
            }
        }
        if !app.is_assumed && (app.is_generated() && is_deleted || app.parents.is_empty()) {
            self.loose_apps.push(AppDeparture { app, is_deleted, cause });
        }
    }

    fn prune_by_old_sources(&mut self) {
        let Comparison { before, after, .. } = self.comparison;
        let kept: HashSet<usize> =
            self.departures().filter(|it| !it.is_deleted).map(|it| it.managed.object.id).collect();
        let stays_behind = |old: &App| old.parents.is_empty() || kept.contains(&old.object.id);
        for managed in self.comparison.missed_by_old_sources(stays_behind) {
            let name = &managed.app.name;
            let is_root = before.roots.iter().any(|root| root.name == *name);
            let manages_itself =
                || managed.app.objects.iter().any(|it| it.object.id == managed.app.object.id);
            let (cause, remedy) = match after.app_named(name) {
                // Whoever applies such a root by hand chooses the order.
                Some(_) if is_root && !manages_itself() => continue,
                Some(_) => (
                    format!(
                        "`{name}` may sync this commit with its old source, which no longer has it"
                    ),
                    "Leave nothing in the old folder, or switch pruning off in an earlier commit.",
                ),
                None => {
                    (format!("`{name}` has left Git but goes on running, and prunes it"), PROTECT)
                }
            };
            if !managed.is_hook() && !managed.object.has_sync_option("Prune=confirm") {
                self.delete(managed, cause, remedy);
            }
        }
    }
}

/// Whether a generated Application may be an earlier one, although only one of the names is known.
fn may_stand_for(new: &App, old: &App) -> bool {
    // The same generators give a placeholder only once the known clusters have stopped matching.
    let is_less_known = old.is_sure_to_exist
        && !new.is_sure_to_exist
        && differ_at("spec.generators", &old.object, &new.object);
    let is_better_known = !old.is_sure_to_exist && new.is_sure_to_exist;
    (is_less_known || is_better_known) && unknown::may_equal(&new.name, &old.name)
}

/// Why an Application does not prune an object that it no longer has a manifest for.
fn obstacle_to_pruning(managed: &Tracked, new: &App) -> Option<String> {
    let (old, name) = (managed.app, &new.name);
    let has = |option| managed.object.has_sync_option(option);
    let is_emptied = new.has_all_objects
        && new.objects.is_empty()
        && !new.manifest.is_true_at("spec.syncPolicy.automated.allowEmpty");
    // With its old policy an Application has its old source too, so only that can be in its way.
    let keeps_sources = || {
        let [was, is] = [old, new].map(|app| app.sources.iter().map(|it| it.node.yaml.to_json()));
        was.eq(is)
    };
    Some(match () {
        () if old.destination.cluster() != new.destination.cluster() => {
            format!("`{name}` goes to another cluster, and no longer looks at this one")
        }
        () if has("Prune=false") => "it has `Prune=false`".to_owned(),
        () if !(new.prunes() || old.prunes() && keeps_sources()) => {
            format!(
                "`{name}` does not prune by itself. A sync by hand with pruning would delete it"
            )
        }
        () if has("Prune=confirm") || new.has_sync_option("Prune=confirm") => {
            format!("`{name}` prunes it once someone confirms that")
        }
        () if is_emptied => format!(
            "`{name}` would be empty and lacks `allowEmpty`. The next object that it gets sets off the pruning"
        ),
        () => return None,
    })
}
