//! Objects whose manifests left Git while their Application did not prune, so that they may still run.
//!
//! Only the cluster knows whether they do. But Git's history shows which they are.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::assessment::{Assessment, Cause, Risk, some_of};
use super::comparison::Comparison;
use super::demands::spelt_out;
use super::facts::FACTS;
use super::holdings::Holding;
use super::removal::{deletes_in_cloud, is_known};
use super::repository::Repository;
use super::users;
use crate::error::Result;
use crate::inventory::{App, Content, Files, Held, Identity, Inventory, Object};
use crate::tree;

/// How many of the commits that changed an Application's files are looked at.
const MAX_COMMITS: usize = 200;

/// An object as it was in the last commit that had it.
struct Outlived<'o> {
    identity: Identity<'o>,
    object: Object<'o>,
    commit: &'o str,
}

impl Outlived<'_> {
    fn report(&self, risk: impl Fn(String) -> Risk, danger: &str, found: &mut Assessment) {
        let reason = format!("has left Git since {:.7} and may still run: {danger}", self.commit);
        found.add(self.identity, self.object.path(), risk(reason));
    }
}

/// How far the search through one Application's history has come.
struct Search<'a> {
    app: &'a App<'a>,
    /// The objects that it has now, or that have been found.
    known: HashSet<String>,
    /// Whether the next newer commit lacks the Application.
    is_removed_next: bool,
}

fn name_of(held: &Held) -> String {
    format!("{}/{}/{}", held.object.group, held.object.kind, held.name)
}

fn folders_read_by<'a>(app: &'a App) -> impl Iterator<Item = &'a str> {
    app.sources.iter().filter_map(|source| {
        let folder = source.folder.as_deref()?;
        // An overlay's base usually lies beside it.
        Some(if source.content == Content::Kustomize { tree::parent(folder) } else { folder })
    })
}

/// Folders that cover these, and are few enough for one command line.
fn few_folders(mut folders: BTreeSet<&str>) -> Vec<&str> {
    const MAX_FOLDERS: usize = 20;
    while folders.len() > MAX_FOLDERS {
        folders = folders.into_iter().map(tree::parent).collect();
    }
    folders.into_iter().collect()
}

fn certain(reason: String) -> Risk {
    Risk::Certain(Cause::Outlived, reason)
}

impl<'a> Comparison<'a> {
    pub(super) fn judge_outlived(
        &self,
        repository: &Repository,
        found: &mut Assessment,
    ) -> Result<()> {
        let lost = self.lost_foundations();
        let successor = |app: &App| self.after.app_named(&app.name);
        let begins_to_prune = |app: &&App| successor(app).is_some_and(App::prunes);
        let unpruned = || self.before.apps().filter(|app| !app.prunes());
        let is_concerned =
            |app: &&App| begins_to_prune(app) || successor(app).is_none() || !lost.is_empty();
        self.for_each_outlived(unpruned().filter(is_concerned), repository, &mut |app, it| {
            let is_deleted = match successor(app) {
                Some(new) => new.prunes() && !it.object.has_sync_option("Prune=false"),
                // The finalizer deletes all that is tracked, in Git or not.
                None => app.cascades() && !it.object.has_sync_option("Delete=false"),
            };
            let is_composite = || self.before.inventory.apis.is_composite(&it.object);
            if is_deleted && self.is_lost(&it.object) {
                it.report(certain, &format!("{} would now delete it", app.name), found);
            } else if let Some(needed) = lost.iter().find(|lost| needs(&it, &lost.holding)) {
                let risk = if needed.is_certain { certain } else { Risk::Possible };
                it.report(risk, &format!("it needs {}", needed.holding), found);
            } else if let Some(needed) = lost.first().filter(|_| is_composite()) {
                it.report(Risk::Possible, &format!("it may need {}", needed.holding), found);
            } else if successor(app).is_none() && self.is_lost(&it.object) {
                it.report(Risk::Possible, "no Application would track it any more", found);
            }
        })?;
        let beginning = unpruned().filter(begins_to_prune).map(|app| &app.name);
        found.warnings.extend(some_of(beginning).map(|apps| {
            format!(
                "{apps} would begin to prune, which deletes whatever has outlived its manifest. \
                 planewright cannot see the cluster: `argocd app diff` lists those objects"
            )
        }));
        self.judge_returning_apps(repository, found)
    }

    /// Objects are tracked by their Application's name, so a new one of an old name prunes what that left.
    fn judge_returning_apps(&self, repository: &Repository, found: &mut Assessment) -> Result<()> {
        let is_new = |app: &&App| app.prunes() && self.before.app_named(&app.name).is_none();
        let apps = || self.after.apps().filter(is_new);
        let folders = few_folders(apps().map(|app| tree::parent(app.object.path())).collect());
        let deleted = repository.deleted_files(&folders, MAX_COMMITS);
        let returning = apps().filter(|app| deleted.contains(app.object.path()));
        self.for_each_outlived(returning, repository, &mut |app, it| {
            let object = &it.object;
            let risk = match self.is_lost(object) {
                _ if object.has_sync_option("Prune=false") => return,
                true => certain,
                // Only the cluster knows whether anything still needs a package.
                false if !is_known(object) || object.package().is_some() => Risk::Possible,
                false => return,
            };
            it.report(risk, &format!("a new {} would delete it", app.name), found);
        })
    }

    /// Goes back through the commits, for each Application for as long as it deleted nothing.
    fn for_each_outlived(
        &self,
        apps: impl Iterator<Item = &'a App<'a>>,
        repository: &Repository,
        visit: &mut dyn FnMut(&App<'a>, Outlived),
    ) -> Result<()> {
        let mut by_file: BTreeMap<&str, Vec<Search>> = BTreeMap::new();
        for app in apps {
            let search = Search {
                app,
                known: app.holds.iter().map(name_of).collect(),
                is_removed_next: false,
            };
            by_file.entry(app.object.path()).or_default().push(search);
        }
        for (file, mut searches) in by_file {
            let mut watched =
                few_folders(searches.iter().flat_map(|it| folders_read_by(it.app)).collect());
            watched.push(file);
            for commit in &repository.commits_changing(&watched, MAX_COMMITS) {
                if searches.is_empty() {
                    break;
                }
                let files = Files::parse(&repository.read_paths(commit, &watched)?);
                let inventory = Inventory::of(&files, self.before.origin);
                let then: HashMap<_, _> = inventory.apps.iter().map(|it| (&it.name, it)).collect();
                searches.retain_mut(|Search { app, known, is_removed_next }| {
                    let earlier = then.get(&app.name);
                    let was_removed = std::mem::replace(is_removed_next, earlier.is_none());
                    let Some(earlier) = earlier else { return true };
                    if was_removed && earlier.cascades() {
                        return false;
                    }
                    for held in earlier.holds.iter().filter(|held| known.insert(name_of(held))) {
                        let identity = inventory.identity(earlier, held);
                        visit(app, Outlived { identity, object: held.object, commit });
                    }
                    !earlier.prunes()
                });
            }
        }
        Ok(())
    }

    /// Whether deleting it loses something.
    fn is_lost(&self, object: &Object) -> bool {
        let is_resource = object.is_managed_resource() && deletes_in_cloud(object)
            || self.before.inventory.apis.is_composite(object)
            || FACTS.is_cloud_group(object.group);
        let has_contents = matches!(object.kind, "Namespace" | "CompositeResourceDefinition");
        is_resource || has_contents || FACTS.is_volume(object.group, object.kind)
    }
}

fn needs(outlived: &Outlived, needed: &Holding) -> bool {
    let Outlived { identity, object, .. } = outlived;
    object.is_managed_resource()
        && identity.cluster == needed.identity.cluster
        && users::is_needed_by(needed, &spelt_out(*object, Some(identity.namespace)))
}
