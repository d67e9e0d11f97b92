//! The fallback for a changed object that no other rule has reported.
//!
//! Whatever differs in it gets a warning, unless `facts.yaml` lists the field as harmless, or its
//! kind is stateless and nothing depends on it.

use super::assessment::{Assessment, Risk};
use super::removal::is_known;
use crate::inventory::crossplane::API_GROUP;
use crate::inventory::{ARGO_GROUP, Identity, Object};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::fields::{self, Fields};
use crate::plan::itemised::{itemised, label};
use crate::plan::stakes::UNSEEN_COMPOSITES;
use crate::plan::tracked::{Tracked, is_same};
use crate::text::some_of;

const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

impl<'a> Comparison<'a> {
    /// `new` is what takes the place of `old`, if anything does.
    pub(super) fn risk_to_dependents(
        &self,
        old: &Tracked<'a>,
        new: Option<&Tracked<'a>>,
    ) -> Option<Risk> {
        let object = old.object;
        let is_application = object.group == ARGO_GROUP && object.kind.starts_with("Application");
        if is_application || new.is_some_and(|new| is_same(&object, &new.object)) {
            return None;
        }
        let change = match new {
            Some(new) => {
                let changed = changes(&object, &new.object, &self.harmless_fields_of(old))?;
                format!("would change {changed}")
            }
            // What else goes is judged by its kind.
            None if FACTS.is_read_by_others(&object) => "would be removed".to_owned(),
            None => return None,
        };
        Some(Risk::Possible(format!("{change}, {}", self.stake_in(old, new.is_some())?)))
    }

    /// A new object may replace one that was made outside Git, or begin to apply to what is running.
    pub fn judge_additions(&self, found: &mut Assessment) {
        for new in self.additions().filter(|it| (self.is_judged)(it.app)) {
            let users = match new.object.is_provider_config() {
                true => some_of(self.before.users_of(new, &self.after).certain),
                false if FACTS.is_read_by_others(&new.object) => self.before.dependents(new),
                false => None,
            };
            for stake in self.stake_of_autoscaler(new).into_iter().chain(users.map(while_in_use)) {
                found.add_object(new, Risk::Possible(format!("is new in Git, {stake}")));
            }
        }
    }

    /// The lists that apply to an object for what it stands for, whatever its kind.
    fn harmless_fields_of(&self, managed: &Tracked<'a>) -> Vec<&'static Fields> {
        let (lists, object) = (&FACTS.harmless_fields, &managed.object);
        // A Composition may read a composite's labels. Selectors choose the others by theirs.
        let labels_matter = self.before.inventory.apis.is_composite(object)
            || object.is(API_GROUP, "EnvironmentConfig")
            || registers_cluster(object);
        let lists = [
            (self.before.is_resource(object), &lists.resource),
            (object.config_ref().is_some(), &lists.managed_resource),
            (managed.is_volume() || managed.claims_volumes(), &lists.volume),
            (!labels_matter, &lists.labels),
        ];
        lists.into_iter().filter_map(|(applies, list)| applies.then_some(list)).collect()
    }

    /// What is at stake if `scaler` is an autoscaler beside a workload whose volumes go with its pods.
    fn stake_of_autoscaler(&self, scaler: &Tracked<'a>) -> Option<String> {
        scaler.object.root.at("spec.scaleTargetRef")?;
        let neighbours =
            self.before.valuables_in(scaler.identity.cluster, scaler.identity.namespace);
        let workloads = some_of(neighbours.filter(|it| it.loses_volumes_when_scaled()))?;
        Some(format!("and scaling down {workloads} deletes data until `whenScaled` is `Retain`"))
    }

    /// Why a change to an object matters, if it may.
    fn stake_in(&self, old: &Tracked<'a>, stays: bool) -> Option<String> {
        let (object, Identity { cluster, name, .. }) = (&old.object, old.identity);
        let unseen = |effect| Some(format!("and planewright cannot see what that does {effect}"));
        let users = if self.before.is_resource(object) {
            return unseen("in the cloud");
        } else if self.before.is_valuable(old) {
            return unseen("to its data");
        } else if let Some(stake) = self.stake_of_autoscaler(old) {
            return Some(stake);
        } else if registers_cluster(object) {
            let effect = "apps that follow it to another leave their volumes behind";
            return Some(format!("and tells Argo CD where a cluster is: {effect}"));
        } else if FACTS.argocd_settings.has(&label(object)) {
            return unseen("to what Argo CD syncs");
        } else if !is_known(object) {
            return unseen("to what its operator has made");
        } else if object.is(API_GROUP, "EnvironmentConfig") {
            // A Composition may select one by its labels, or in a script.
            let has_apis = self.before.has_configurations
                || self.before.inventory.apis.iter().next().is_some();
            let elsewhere = (stays && has_apis).then(|| UNSEEN_COMPOSITES.to_owned());
            self.before.any_composites().or(elsewhere)
        } else if object.is("", "Namespace") {
            some_of(self.before.valuables_in(cluster, name))
        } else if let Some((group, _)) = object.defined_kind() {
            some_of(self.before.in_group(cluster, group).filter(|it| self.before.is_valuable(it)))
        } else if object.group == API_GROUP || object.kind == "Configuration" {
            return unseen("to its composites");
        } else if FACTS.is_read_by_others(object) {
            // An object that no longer refers to it gets a warning of its own.
            self.before.dependents(old).filter(|_| self.after.dependents(old).is_some())
        } else if object.package().is_some() || object.is_provider_config() {
            self.before.dependents(old)
        } else {
            None
        };
        users.map(while_in_use)
    }
}

fn while_in_use(users: String) -> String {
    format!("while {users} may depend on it: planewright cannot see what that does in the cloud")
}

/// The fields of an object that change, but for those that are harmless in its kind or in `more`.
pub fn changes(old: &Object, new: &Object, more: &[&Fields]) -> Option<String> {
    let (lists, label) = (&FACTS.harmless_fields, label(old));
    let of_kind = lists.kinds.below(&label).chain([&lists.every_object]);
    let harmless: Vec<&Fields> = of_kind.chain(more.iter().copied()).collect();
    some_of(fields::changes(&itemised(old), &itemised(new), &harmless))
}

fn registers_cluster(secret: &Object) -> bool {
    secret.root.at("metadata.labels").and_then(|it| it.get(SECRET_TYPE)?.text()) == Some("cluster")
}
