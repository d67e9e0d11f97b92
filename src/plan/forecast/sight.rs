//! Whether a difference between two inventories is one between the clusters too.
//!
//! An object that is missing from a chart which was not downloaded has not been removed, and an
//! Application that does not render applies nothing.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Forecast, Forecaster, Surroundings};
use crate::inventory::{App, BlindSpot, Content, Identity, Obstacle, SetProblem, Source};
use crate::plan::comparison::Comparison;
use crate::plan::guard::KnownChanges;
use crate::plan::stakes::is_prerequisite;
use crate::plan::state::DesiredState;
use crate::plan::tracked::{Tracked, differ_at};

pub struct Sight<'c, 'a> {
    comparison: &'c Comparison<'a>,
    surroundings: &'c [Surroundings<'a>; 2],
    /// For each side, which source gives an object of an Application that is not seen whole.
    sources: [HashMap<(&'a str, Identity<'a>), usize>; 2],
}

const BEFORE: usize = 0;
const AFTER: usize = 1;

impl<'c, 'a> Sight<'c, 'a> {
    pub fn new(comparison: &'c Comparison<'a>, surroundings: &'c [Surroundings<'a>; 2]) -> Self {
        let partly_seen = comparison
            .kept_apps()
            .filter(|(old, new)| !old.has_all_objects || !new.has_all_objects);
        let (old, new): (Vec<_>, Vec<_>) = partly_seen.unzip();
        let sources = [sources_of(old, &comparison.before), sources_of(new, &comparison.after)];
        Self { comparison, surroundings, sources }
    }

    fn state(&self, side: usize) -> &'c DesiredState<'a> {
        [&self.comparison.before, &self.comparison.after][side]
    }

    /// Whether Argo CD cannot make an Application's manifests after the change, and so syncs nothing.
    pub fn is_halted(&self, new: &App) -> bool {
        self.surroundings[AFTER].fails(new)
    }

    pub fn is_sure_to_go(&self, old: &Tracked<'a>) -> bool {
        self.is_sure_to_lack(old, BEFORE, AFTER)
    }

    pub fn is_sure_to_come(&self, new: &Tracked<'a>) -> bool {
        !self.is_halted(new.app) && self.is_sure_to_lack(new, AFTER, BEFORE)
    }

    /// Whether the `other` side really lacks an object that only its `own` is seen to have.
    fn is_sure_to_lack(&self, managed: &Tracked<'a>, own: usize, other: usize) -> bool {
        let Some(counterpart) = self.state(other).app_named(&managed.app.name) else {
            return self.is_app_sure_to_lack(managed.app, own, other);
        };
        let Some(&index) = self.sources[own].get(&(&managed.app.name, managed.identity)) else {
            return true;
        };
        let is_guess = managed.app.sources[index].content == Content::Helm
            && !managed.object.root.file.is_derived();
        let apps =
            if own == BEFORE { [managed.app, counterpart] } else { [counterpart, managed.app] };
        counterpart.sources.get(index).is_none_or(|it| it.has_all_objects)
            || !self.state(other).inventory.files.has_file(managed.object.path())
            || !is_guess && self.has_same_gaps(apps)
    }

    /// The same for an Application, which may come from a chart that is not seen.
    fn is_app_sure_to_lack(&self, app: &App<'a>, own: usize, other: usize) -> bool {
        let state = self.state(own);
        let parents = app.parents.iter().map(|&parent| &state.inventory.apps[parent]);
        let mut parents =
            parents.filter_map(|it| Some((it, self.state(other).app_named(&it.name)?)));
        parents.all(|(parent, counterpart)| {
            let mut manifests = state.of_app(parent).filter(|it| it.object.id == app.object.id);
            counterpart.has_all_objects || manifests.all(|it| self.is_sure_to_lack(it, own, other))
        })
    }

    /// Whether two manifests of an object have been read in the same way.
    pub fn is_comparable(&self, old: &Tracked<'a>, new: &Tracked<'a>) -> bool {
        let is_seen = |managed: &Tracked<'a>, side: usize| {
            let index = self.sources[side].get(&(&managed.app.name, managed.identity));
            index.is_none_or(|&index| managed.app.sources[index].has_all_objects)
        };
        let is_derived = |it: &Tracked| it.object.root.file.is_derived();
        !self.is_halted(new.app)
            && (is_seen(old, BEFORE) && is_seen(new, AFTER)
                || !is_derived(old) && !is_derived(new)
                || self.has_same_gaps([old.app, new.app]))
    }

    fn has_same_gaps(&self, [old, new]: [&App; 2]) -> bool {
        let causes =
            |app, side: usize| self.surroundings[side].gaps_of(app).iter().map(|it| &it.cause);
        causes(old, BEFORE).eq(causes(new, AFTER))
    }
}

fn sources_of<'a>(
    apps: Vec<&'a App<'a>>,
    state: &DesiredState<'a>,
) -> HashMap<(&'a str, Identity<'a>), usize> {
    let mut sources = HashMap::new();
    for app in apps {
        for (index, Source { objects, .. }) in app.sources.iter().enumerate() {
            for managed in app.objects.get(objects.clone()).unwrap_or_default() {
                sources.insert((app.name.as_str(), state.inventory.identity(app, managed)), index);
            }
        }
    }
    sources
}

impl<'a> Forecaster<'_, 'a> {
    /// Names each blind spot behind which something may change.
    pub(super) fn add_not_seen(&self, found: &mut Forecast) {
        let Comparison { before, after, .. } = self.comparison;
        let [earlier, later] = self.surroundings;
        let mut known = KnownChanges::new();
        let names = before.apps().chain(after.apps()).map(|app| app.name.as_str()).unique();
        for name in names {
            let (old, new) = (before.app_named(name), after.app_named(name));
            let is_whole = |app: Option<&App>, side: &Surroundings| {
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
                let remedy =
                    self.surroundings[BEFORE].gaps_of(app).first().map(|it| it.remedy.as_str());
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
