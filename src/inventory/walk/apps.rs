//! Finds every Application, follows its sources, and links it to the Applications that it manages.

use itertools::Itertools;

use super::Walk;
use crate::inventory::budget::Limit;
use crate::inventory::parameters::Parameters;
use crate::inventory::{ARGO_GROUP, App, Managed, Object, Text};

impl<'a> Walk<'a, '_> {
    pub fn apps(&mut self, objects: &[Object<'a>]) -> Vec<App<'a>> {
        let mut apps = Vec::new();
        for &object in objects.iter().filter(|object| object.group == ARGO_GROUP) {
            let mut parameters = Parameters::empty(self.budget);
            parameters.has_final_fields = !self.patched.contains(&object.id)
                && object.root.at("spec.templatePatch").is_none();
            match (object.kind, object.root.at("spec.template")) {
                ("Application", _) => apps.push(App::read(object, object.root, &parameters)),
                ("ApplicationSet", Some(template)) => {
                    for generator in object.root.items_at("spec.generators") {
                        apps.extend(self.generate_apps(object, template, generator, &parameters));
                    }
                }
                _ => {}
            }
        }
        // Written ones go first, so that a generator which runs away leaves enough to follow them.
        let (generated, written): (Vec<_>, Vec<_>) =
            apps.iter_mut().partition(|app| app.is_generated());
        written.into_iter().chain(generated).for_each(|app| self.follow(app));
        apps
    }

    fn follow(&mut self, app: &mut App<'a>) {
        let (broken, unfollowed) = (self.broken.len(), self.unfollowed.len());
        let written = app.sources.clone();
        for source in &mut app.sources {
            let first = self.broken.len();
            match self.follow_source(source, &mut app.objects) {
                Ok(has_all_objects) => app.has_all_objects &= has_all_objects,
                Err(limit) => self.cut_short(source.node, limit),
            }
            for broken in &mut self.broken[first..] {
                broken.revision = source.revision.as_deref().map(str::to_owned);
            }
            if let Err(limit) = self.follow_values(source, &written) {
                self.cut_short(source.node, limit);
            }
        }
        if let Err(limit) = self.budget.spend(Limit::Names, bytes_of_names(app)) {
            self.cut_short(app.manifest, limit);
            app.objects = Vec::new();
        }
        app.has_all_objects &= !written.is_empty()
            && (broken, unfollowed) == (self.broken.len(), self.unfollowed.len());
        // A path that is filled in from parameters may belong to a set that a selector drops.
        let is_filled_in = |path: &Text| path.node.text() != Some(path);
        let mut paths = app.sources.iter().filter_map(|source| source.path.as_ref());
        if !app.has_final_fields || !app.is_sure_to_exist && paths.any(is_filled_in) {
            self.broken.truncate(broken);
        }
    }

    /// Fills in every app's `children` and `parents`. One that lists itself is neither to itself.
    pub fn link(&mut self, apps: &mut [App<'a>]) {
        let by_object = (0..apps.len()).into_group_map_by(|&app| apps[app].object.id);
        for parent in 0..apps.len() {
            let own = apps[parent].object.id;
            let others = apps[parent].objects.iter().filter(|managed| managed.object.id != own);
            let groups: Vec<_> =
                others.filter_map(|managed| by_object.get(&managed.object.id)).collect();
            let count = groups.iter().map(|group| group.len()).sum();
            if let Err(limit) = self.budget.spend(Limit::Links, count) {
                self.cut_short(apps[parent].manifest, limit);
                apps[parent].has_all_objects = false;
                continue;
            }
            let mut children: Vec<usize> = groups.into_iter().flatten().copied().collect();
            children
                .sort_by_cached_key(|&child| (apps[child].object.wave(), &apps[child].name, child));
            children.dedup();
            for &child in &children {
                apps[child].parents.push(parent);
            }
            apps[parent].children = children;
        }
    }
}

/// What it takes to name each of an Application's objects and its file, as findings and plans do.
fn bytes_of_names(app: &App) -> usize {
    let of_object = |managed: &Managed| {
        let Object { group, kind, .. } = managed.object;
        let place = [app.destination.cluster(), app.namespace_of(managed), managed.object.path()];
        place.into_iter().chain([group, kind, &managed.name]).map(str::len).sum::<usize>()
    };
    app.objects.iter().map(of_object).sum()
}
