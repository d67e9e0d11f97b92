//! Names each blind spot behind which something may change.

use itertools::Itertools;

use super::{Forecast, Forecaster, Surroundings, differs};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP, XRD};
use crate::inventory::{App, BlindSpot, Obstacle, SetProblem};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::guard::KnownChanges;
use crate::plan::requirements::composed_names;
use crate::plan::stakes::is_prerequisite;
use crate::plan::tracked::differ_at;
use crate::schema::Project;

impl<'a> Forecaster<'_, 'a> {
    pub(super) fn add_not_seen(&self, found: &mut Forecast) {
        let Comparison { before, after, .. } = self.comparison;
        let [earlier, later] = self.surroundings;
        let mut known = KnownChanges::new();
        let names = before.apps().chain(after.apps()).map(|app| app.name.as_str()).unique();
        for name in names {
            let (old, new) = (before.app_named(name), after.app_named(name));
            let is_whole = |app: Option<&App<'a>>, side: &Surroundings<'a>| {
                app.is_none_or(|app| !side.fails(app) && side.gaps_of(app).is_empty())
            };
            if is_whole(old, earlier) && is_whole(new, later) {
                continue;
            }
            if let Some((old, new)) = old.zip(new)
                && earlier.fails(old) == later.fails(new)
                && old.destination.cluster() == new.destination.cluster()
                && old.destination.namespace.as_deref() == new.destination.namespace.as_deref()
                && self.sight.has_same_gaps([old, new])
                && !self.comparison.has_other_inputs([old, new], &mut known)
                && !has_other_generators(old, new)
            {
                continue;
            }
            let mut say =
                |reason: String, remedy: &str| found.cannot_see(Some(name), reason, Some(remedy));
            let shown = match new {
                Some(new) if !is_whole(Some(new), later) => later.gaps_of(new),
                _ => old.map_or(&[][..], |old| earlier.gaps_of(old)),
            };
            for BlindSpot { cause, remedy, .. } in shown {
                say(cause.clone(), remedy);
            }
            if new.is_some_and(|new| later.fails(new)) {
                let reason = "its manifests cannot be made, so Argo CD syncs nothing of it";
                say(reason.to_owned(), "correct what `check` finds");
            } else if old.is_some_and(|old| earlier.fails(old)) {
                let reason =
                    "its manifests could not be made at the base, so what it runs is not known";
                say(reason.to_owned(), "run `argocd app diff`");
            }
        }
        self.add_unseen_dependents(found);
        self.add_unseen_generators(found);
        self.add_unseen_operators(found);
    }

    /// What Crossplane and other operators do with objects that Git does not have.
    fn add_unseen_operators(&self, found: &mut Forecast) {
        let before = &self.comparison.before;
        for old in before.each_once() {
            let (object, is_deleted) = (&old.object, self.sync.deletion(old).is_some());
            let new = self.successor(old).filter(|new| differs(old, new)).map(|new| new.object);
            let is_known = || {
                FACTS.is_stateless(object.group, object.kind)
                    || Project::of(object.group).is_some()
                    || before.is_valuable(old)
                    || is_prerequisite(object)
            };
            let loses_entries = |new| !composed_names(object).is_subset(&composed_names(&new));
            let (reason, remedy) = match (object.group, object.kind) {
                (API_GROUP, XRD | "Composition")
                    if is_deleted || new.is_some_and(loses_entries) =>
                {
                    (
                        format!("{object} may have composites that are not in this repository"),
                        "list them with `kubectl get composite -A`",
                    )
                }
                (API_GROUP, XRD)
                    if new.is_some_and(|new| differ_at("spec.claimNames", object, &new)) =>
                {
                    (
                        format!(
                            "{object} changes its claims, of which there may be some in the cluster"
                        ),
                        "list them with `kubectl get claim -A`",
                    )
                }
                (PACKAGE_GROUP, "Configuration")
                    if is_deleted
                        || new.is_some_and(|new| differ_at("spec.package", object, &new)) =>
                {
                    (
                        format!("the XRDs and Compositions within {object} change"),
                        "run `plan` in the package's own repository",
                    )
                }
                _ if is_deleted && !is_known() => (
                    format!("the operator of {} may delete more than that object", object.kind),
                    "read its manual",
                ),
                _ => continue,
            };
            found.cannot_see(Some(&old.app.name), reason, Some(remedy));
        }
    }

    /// What is lost with a Namespace, a CRD or a part of Crossplane may lie in any chart.
    fn add_unseen_dependents(&self, found: &mut Forecast) {
        let before = &self.comparison.before;
        for lost in self.sync.deletions().map(|it| it.managed) {
            let is_namespace = lost.object.is("", "Namespace");
            let is_definition =
                is_prerequisite(&lost.object) || lost.object.defined_kind().is_some();
            if !is_definition {
                continue;
            }
            let may_need_it = |app: &&App<'a>| {
                let is_there = !is_namespace
                    || app.destination.namespace.as_deref() == Some(lost.identity.name);
                !app.has_all_objects
                    && app.destination.cluster() == lost.identity.cluster
                    && is_there
                    && before.blind_spot(app).is_some()
            };
            for app in before.apps().filter(may_need_it) {
                let reason = format!(
                    "what is not seen of it may need the {}, which is deleted",
                    lost.object.kind
                );
                let remedy = self.surroundings[0].gaps_of(app).first().map(|it| it.remedy.as_str());
                found.cannot_see(Some(&app.name), reason, remedy);
            }
        }
    }

    /// Only the cluster knows which Applications such an ApplicationSet drops.
    fn add_unseen_generators(&self, found: &mut Forecast) {
        for (old, new) in
            self.comparison.kept_apps().filter(|(old, new)| has_other_generators(old, new))
        {
            let fate = if old.cascades() { "is deleted with all that it manages" } else { "goes" };
            let reason = format!(
                "ApplicationSet `{}` gets other generators, and each Application that it drops {fate}",
                new.object.name
            );
            found.cannot_see(
                Some(&new.name),
                reason,
                Some("pass --clusters, or run `argocd appset generate`"),
            );
        }
        let [old, new] =
            [&self.comparison.before, &self.comparison.after].map(|it| &it.inventory.set_problems);
        for SetProblem { set, problem, .. } in new.iter().filter(|it| it.problem.is_certain) {
            if !old.iter().any(|it| it.problem.message == problem.message) {
                let reason = format!("{set} fails: {}", problem.message);
                found.cannot_see(None, reason, Some("correct what `check` finds"));
            }
        }
        let [earlier, later] = self.surroundings;
        let is_new = |spot: &&BlindSpot| !earlier.unattributed_gaps().contains(spot);
        let of_generators = later.unattributed_gaps().iter().filter(is_new);
        for spot in of_generators.filter(|it| it.obstacle != Obstacle::Kustomization) {
            found.cannot_see(
                None,
                format!("in `{}`, {}", spot.file, spot.cause),
                Some(&spot.remedy),
            );
        }
    }
}

fn has_other_generators(old: &App, new: &App) -> bool {
    old.is_generated()
        && !(old.is_sure_to_exist && new.is_sure_to_exist)
        && differ_at("spec.generators", &old.object, &new.object)
}
