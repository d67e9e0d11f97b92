//! Whether a difference between two inventories is one between the clusters too.
//!
//! An object that is missing from a chart which was not downloaded has not been removed, and an
//! Application that does not render applies nothing.

use std::collections::{HashMap, HashSet};

use super::Surroundings;
use crate::inventory::{App, Content, Identity, Source};
use crate::plan::comparison::Comparison;
use crate::plan::state::DesiredState;
use crate::plan::tracked::Tracked;

pub struct Sight<'c, 'a> {
    comparison: &'c Comparison<'a>,
    surroundings: &'c [Surroundings<'a>; 2],
    /// For each side, which source gives an object of an Application that is not seen whole.
    sources: [HashMap<(&'a str, Identity<'a>), usize>; 2],
    /// The ApplicationSets whose Applications were all known. A placeholder is no news in those.
    known_sets: HashSet<&'a str>,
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
        let generated = || comparison.before.apps().filter(|app| app.is_generated());
        let mut known_sets: HashSet<&str> = generated().map(|app| app.object.name).collect();
        generated()
            .filter(|it| !it.is_sure_to_exist)
            .for_each(|it| _ = known_sets.remove(it.object.name));
        Self { comparison, surroundings, sources, known_sets }
    }

    fn state(&self, side: usize) -> &'c DesiredState<'a> {
        [&self.comparison.before, &self.comparison.after][side]
    }

    /// Whether Argo CD cannot make an Application's manifests after the change, and so syncs nothing.
    pub fn is_halted(&self, new: &App<'a>) -> bool {
        self.surroundings[AFTER].fails(new)
    }

    pub fn is_sure_to_go(&self, old: &Tracked<'a>) -> bool {
        self.is_sure_to_lack(old, BEFORE, AFTER)
    }

    pub fn is_sure_to_come(&self, new: &Tracked<'a>) -> bool {
        let is_placeholder =
            !new.app.is_sure_to_exist && self.known_sets.contains(new.app.object.name);
        !is_placeholder && !self.is_halted(new.app) && self.is_sure_to_lack(new, AFTER, BEFORE)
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

    pub fn has_same_gaps(&self, [old, new]: [&App; 2]) -> bool {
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
