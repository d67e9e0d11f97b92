//! Objects whose manifests left Git while their Application did not prune, so that they may still run.
//!
//! Only the cluster knows whether they do. But Git's history shows which they are.

use std::collections::HashSet;

use super::assessment::{Assessment, Cause, Risk, some_of};
use super::comparison::Comparison;
use super::demands::spelt_out;
use super::facts::FACTS;
use super::holdings::Holding;
use super::removal::deletes_in_cloud;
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
        let mut beginning = Vec::new();
        for app in self.before.apps().filter(|app| !app.prunes()) {
            let successor = self.after.app_named(&app.name);
            // The sync option that would spare an object. The finalizer deletes all that is tracked.
            let protection = match successor {
                Some(new) => new.prunes().then_some("Prune=false"),
                None => app.cascades().then_some("Delete=false"),
            };
            beginning.extend(successor.filter(|new| new.prunes()).map(|new| &new.name));
            if protection.is_none() && successor.is_some() && lost.is_empty() {
                continue;
            }
            self.for_each_outlived(app, repository, &mut |it| {
                if protection.is_some_and(|option| !it.object.has_sync_option(option))
                    && self.is_lost(&it.object)
                {
                    it.report(certain, &format!("{} would now delete it", app.name), found);
                } else if let Some(needed) = lost.iter().find(|lost| needs(&it, lost)) {
                    it.report(certain, &format!("it needs {needed}"), found);
                } else if self.is_composite(&it.object) && !lost.is_empty() {
                    it.report(Risk::Possible, &format!("it may need {}", lost[0]), found);
                } else if successor.is_none() && self.is_lost(&it.object) {
                    it.report(Risk::Possible, "no Application would track it any more", found);
                }
            })?;
        }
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
        let apps: Vec<&App> = self.after.apps().filter(is_new).collect();
        let folders: HashSet<&str> =
            apps.iter().map(|app| tree::parent(app.object.path())).collect();
        let deleted = repository.deleted_files(&Vec::from_iter(folders), MAX_COMMITS);
        for app in apps.into_iter().filter(|app| deleted.contains(app.object.path())) {
            self.for_each_outlived(app, repository, &mut |it| {
                if self.is_lost(&it.object) && !it.object.has_sync_option("Prune=false") {
                    it.report(certain, &format!("a new {} would delete it", app.name), found);
                }
            })?;
        }
        Ok(())
    }

    /// Goes back through the commits for as long as the Application of `app`'s name deleted nothing.
    fn for_each_outlived(
        &self,
        app: &App<'a>,
        repository: &Repository,
        visit: &mut dyn FnMut(Outlived),
    ) -> Result<()> {
        let folders = app.sources.iter().filter_map(|source| {
            let folder = source.folder.as_deref()?;
            // An overlay's base usually lies beside it.
            Some(if source.content == Content::Kustomize { tree::parent(folder) } else { folder })
        });
        let watched: Vec<&str> = folders.chain([app.object.path()]).collect();

        let identify = |it: &Held| [it.object.group, it.object.kind, &it.name].map(str::to_owned);
        let mut known: HashSet<_> = app.holds.iter().map(identify).collect();
        let mut is_removed_next = false;
        for commit in &repository.commits_changing(&watched, MAX_COMMITS) {
            let files = Files::parse(&repository.read_paths(commit, &watched)?);
            let inventory = Inventory::of(&files, self.before.origin);
            let Some(earlier) = inventory.apps.iter().find(|it| it.name == app.name) else {
                is_removed_next = true;
                continue;
            };
            if std::mem::take(&mut is_removed_next) && earlier.cascades() {
                break;
            }
            for held in earlier.holds.iter().filter(|held| known.insert(identify(held))) {
                visit(Outlived {
                    identity: inventory.identity(earlier, held),
                    object: held.object,
                    commit,
                });
            }
            if earlier.prunes() {
                break;
            }
        }
        Ok(())
    }

    /// Whether deleting it loses something.
    fn is_lost(&self, object: &Object) -> bool {
        let is_resource = object.is_managed_resource() && deletes_in_cloud(object)
            || self.is_composite(object)
            || FACTS.cloud_groups.covers(object.group);
        let has_contents =
            matches!(object.kind, "Namespace" | "CompositeResourceDefinition" | "Provider");
        is_resource || has_contents || FACTS.is_volume(object.group, object.kind)
    }

    fn is_composite(&self, object: &Object) -> bool {
        self.before.inventory.apis.iter().any(|api| object.is(api.group, api.kind))
    }
}

fn needs(outlived: &Outlived, needed: &Holding) -> bool {
    let Outlived { identity, object, .. } = outlived;
    object.is_managed_resource()
        && identity.cluster == needed.identity.cluster
        && users::is_needed_by(needed, &spelt_out(*object, Some(identity.namespace)))
}
