//! What will happen once a change is synced, to the clusters and through them to the cloud.
//!
//! | Module | Says |
//! | --- | --- |
//! | `sight`, `not_seen` | which Applications can be compared, and what was not seen |
//! | `sync` | which objects Argo CD deletes, and which it leaves behind |
//! | `parts`, `policies` | which cloud resources an object stands for, and what their provider may do |
//! | `creation`, `removal` | what becomes of those whose object comes or goes |
//! | `losses` | what becomes of those whose Provider, XRD or config goes |
//! | `composites`, `stored` | what a composite makes of a change |
//! | `update`, `relocation`, `immutable` | what a provider or the API server makes of an edit |
//! | `cluster`, `diff`, `secrets`, `rbac` | the objects that change, field by field |
//!
//! The base counts as synced, so its policies are the ones that the cluster has.

mod cluster;
mod composites;
mod creation;
mod diff;
mod facts;
mod immutable;
mod losses;
mod not_seen;
mod parts;
mod policies;
mod rbac;
mod relocation;
mod removal;
mod result;
mod secrets;
mod sight;
mod stored;
mod sync;
mod update;

use std::cell::{OnceCell, RefCell};

pub use parts::Surroundings;
pub use result::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast};

use super::comparison::Comparison;
use super::repository::Repository;
use super::stakes::is_prerequisite;
use super::tracked::{Tracked, is_same};
use crate::error::Result;
use crate::inventory::Object;
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP};
use sight::Sight;
use sync::Sync;

pub struct Forecaster<'c, 'a> {
    comparison: &'c Comparison<'a>,
    /// Before and after.
    surroundings: &'c [Surroundings<'a>; 2],
    sight: Sight<'c, 'a>,
    sync: Sync<'c, 'a>,
    accounts: RefCell<relocation::KnownAccounts>,
    /// Whether a Function or an EnvironmentConfig changes, which any composite may depend on.
    has_new_context: OnceCell<bool>,
}

impl<'c, 'a> Forecaster<'c, 'a> {
    pub fn new(comparison: &'c Comparison<'a>, surroundings: &'c [Surroundings<'a>; 2]) -> Self {
        let sight = Sight::new(comparison, surroundings);
        let sync = Sync::of(comparison, &sight);
        Self {
            comparison,
            surroundings,
            sight,
            sync,
            accounts: RefCell::default(),
            has_new_context: OnceCell::new(),
        }
    }

    pub fn add_all(&self, found: &mut Forecast) {
        self.add_cloud(found);
        self.add_cluster(found);
        self.add_not_seen(found);
    }

    /// All that needs someone's consent, without the diffs.
    pub fn add_harms(&self, found: &mut Forecast) {
        self.add_cloud(found);
        self.add_departures(found);
    }

    fn add_cloud(&self, found: &mut Forecast) {
        let Comparison { before, after, .. } = self.comparison;
        let losses = self.losses();
        for old in before.each_once().filter(|it| (self.comparison.is_judged)(it.app)) {
            let new = self.successor(old);
            if before.is_resource(&old.object) {
                self.judge_resource(old, new, &losses, found);
            } else if let Some(new) = new.filter(|new| differs(old, new)) {
                self.judge_update(old, new, found);
            }
        }
        self.judge_configs(found);
        for new in self.additions().filter(|it| after.is_resource(&it.object)) {
            self.add_creations(new, found);
        }
    }

    /// The manifest that an object gets, if it stays and Argo CD is seen to apply one.
    fn successor(&self, old: &Tracked<'a>) -> Option<&'c Tracked<'a>> {
        let new = self.comparison.successor(old).filter(|_| self.sync.departure(old).is_none())?;
        self.sight.is_comparable(old, new).then_some(new)
    }

    /// The objects that are new, or that come back after they were deleted. Without `selfHeal`, an
    /// Application that has synced a commit does not sync it again.
    fn additions(&self) -> impl Iterator<Item = &'c Tracked<'a>> {
        let Comparison { before, after, .. } = self.comparison;
        after.each_once().filter(|new| match before.get(&new.identity) {
            Some(old) => {
                let syncs_again = || {
                    new.app.manifest.is_true_at("spec.syncPolicy.automated.selfHeal")
                        || old.app.name != new.app.name
                        || self.sync.is_cascaded(old.app)
                };
                self.sync.deletion(old).is_some() && syncs_again()
            }
            None => self.sight.is_sure_to_come(new),
        })
    }

    /// Whether the change can bear on objects that it does not edit.
    pub fn reaches_far(&self) -> bool {
        let Comparison { before, after, .. } = self.comparison;
        let is_of_crossplane = |it: &Object<'a>| {
            before.is_resource(it)
                || after.is_resource(it)
                || it.is_provider_config()
                || [API_GROUP, PACKAGE_GROUP].contains(&it.group)
        };
        let reaches = |old: &Tracked<'a>| match (self.sync.deletion(old), self.successor(old)) {
            (Some(_), _) => {
                is_of_crossplane(&old.object)
                    || is_prerequisite(&old.object)
                    || old.object.defined_kind().is_some()
                    || before.is_valuable(old)
            }
            (_, Some(new)) => differs(old, new) && is_of_crossplane(&old.object),
            _ => false,
        };
        before.iter().any(reaches)
            || self.additions().any(|new| is_of_crossplane(&new.object))
            || self.may_delete_unpruned()
    }

    fn may_delete_unpruned(&self) -> bool {
        let Comparison { before, after, .. } = self.comparison;
        let begins = |(old, new)| !before.is_sure_to_prune(old) && after.is_sure_to_prune(new);
        self.comparison.kept_apps().any(begins) || self.sync.has_cascade
    }

    /// Adds what has left Git in earlier commits, and is deleted only now.
    pub fn add_unpruned(&self, repository: &Repository, found: &mut Forecast) -> Result<()> {
        if !self.may_delete_unpruned() {
            return Ok(());
        }
        let report =
            |managed: &Tracked, app: &str, reason| found.add_unpruned(managed, app, reason);
        if let Some(reason) = self.comparison.find_unpruned_deletions(repository, report)? {
            found.cannot_see(None, reason, None);
        }
        Ok(())
    }
}

/// Whether two manifests of an object say different things.
fn differs(old: &Tracked, new: &Tracked) -> bool {
    !is_same(&old.object, &new.object)
        && old.object.root.yaml.to_json() != new.object.root.yaml.to_json()
}

/// Whether the change has a sync delete an object and create it again.
fn is_recreated(old: &Tracked, new: &Tracked) -> bool {
    let is_always_synced = !new.app.has_sync_option("ApplyOutOfSyncOnly=true");
    new.is_recreated() && (differs(old, new) || !old.is_recreated() && is_always_synced)
}
