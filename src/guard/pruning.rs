//! An Application that begins to prune deletes whatever has outlived its manifest.
//!
//! Only the cluster knows what that is. But Git's history shows what was removed while it did not prune.

use std::collections::HashSet;

use super::assessment::{Assessment, Cause, Risk, some_of};
use super::comparison::Comparison;
use super::facts::FACTS;
use super::removal::deletes_in_cloud;
use super::repository::Repository;
use crate::error::Result;
use crate::inventory::{App, Content, Files, Held, Inventory, Object};
use crate::tree;

/// How many of the commits that changed an Application's files are looked at.
const MAX_COMMITS: usize = 200;

impl<'a> Comparison<'a> {
    pub(super) fn judge_pruning(
        &self,
        repository: &Repository,
        found: &mut Assessment,
    ) -> Result<()> {
        let begins =
            |old: &&App| !old.prunes() && self.after.app_named(&old.name).is_some_and(App::prunes);
        let apps: Vec<&App> = self.before.apps().filter(begins).collect();
        for app in &apps {
            self.find_outlived(app, repository, found)?;
        }
        // The finalizer deletes all that an Application tracks, in Git or not.
        let is_deleted = |old: &&App| {
            !old.prunes() && old.cascades() && self.after.app_named(&old.name).is_none()
        };
        for app in self.before.apps().filter(is_deleted) {
            self.find_outlived(app, repository, found)?;
        }
        found.warnings.extend(some_of(apps.iter().map(|app| &app.name)).map(|apps| {
            format!(
                "{apps} would begin to prune, which deletes whatever has outlived its manifest. \
                 planewright cannot see the cluster: `argocd app diff` lists those objects"
            )
        }));
        Ok(())
    }

    /// Goes back through the commits for as long as `app` did not prune.
    fn find_outlived(
        &self,
        app: &App<'a>,
        repository: &Repository,
        found: &mut Assessment,
    ) -> Result<()> {
        let folders = app.sources.iter().filter_map(|source| {
            let folder = source.folder.as_deref()?;
            // An overlay's base usually lies beside it.
            Some(if source.content == Content::Kustomize { tree::parent(folder) } else { folder })
        });
        let watched: Vec<&str> = folders.chain([app.object.path()]).collect();

        let stays = self.after.app_named(&app.name).is_some();
        let protection = if stays { "Prune=false" } else { "Delete=false" };
        let identify = |it: &Held| [it.object.group, it.object.kind, &it.name].map(str::to_owned);
        let mut known: HashSet<_> = app.holds.iter().map(identify).collect();
        for commit in repository.commits_changing(&watched, MAX_COMMITS) {
            let files = Files::parse(&repository.read_paths(&commit, &watched)?);
            let inventory = Inventory::of(&files, self.before.origin);
            let Some(earlier) = inventory.apps.iter().find(|it| it.name == app.name) else { break };
            for held in &earlier.holds {
                if known.insert(identify(held)) && self.is_lost(&held.object, protection) {
                    let reason = format!(
                        "has left Git since {commit:.7} and may still run: {} would now delete it",
                        app.name
                    );
                    let risk = Risk::Certain(Cause::Pruning, reason);
                    found.add(inventory.identity(earlier, held), held.object.path(), risk);
                }
            }
            if earlier.prunes() {
                break;
            }
        }
        Ok(())
    }

    /// `protection` is the sync option that would keep it.
    fn is_lost(&self, object: &Object, protection: &str) -> bool {
        let is_api = self.before.inventory.apis.iter().any(|api| object.is(api.group, api.kind));
        let is_resource = object.is_managed_resource() && deletes_in_cloud(object)
            || is_api
            || FACTS.cloud_groups.covers(object.group);
        let has_contents =
            matches!(object.kind, "Namespace" | "CompositeResourceDefinition" | "Provider");
        (is_resource || has_contents || FACTS.is_volume(object.group, object.kind))
            && !object.has_sync_option(protection)
    }
}
