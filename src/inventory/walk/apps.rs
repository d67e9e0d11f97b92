//! Finds every Application, follows its sources, and links it to the Applications that it manages.

use std::collections::HashSet;

use itertools::Itertools;

use super::Walk;
use super::rendering::Attempt;
use crate::inventory::app::written_sources;
use crate::inventory::budget::Limit;
use crate::inventory::{ARGO_GROUP, App, Managed, Object, Obstacle, Text, Unfollowed};

impl<'a> Walk<'a, '_> {
    /// Goes round by round, since what one round's Applications render has those of the next.
    pub fn apps(&mut self, written: &[Object<'a>]) -> Vec<App<'a>> {
        let (mut apps, mut read) = (Vec::new(), HashSet::new());
        let of_kustomizations = self.unfollowed.len();
        self.learn_written_clusters(written);
        let mut entry_points = self.entry_points(written);
        while let Some(mut found) = self.enter(&mut entry_points, &mut apps) {
            for depth in 0.. {
                found.retain(|object| read.insert(object.id));
                self.learn_clusters(found.iter().filter(|it| it.root.file.is_derived()));
                found.retain(|object| object.group == ARGO_GROUP);
                let mut round = self.read_apps(&found);
                match round.first() {
                    None => break,
                    Some(app) if depth > Limit::Depth.size() => {
                        self.cut_short(app.manifest, Limit::Depth);
                        break;
                    }
                    Some(_) => self.follow_all(&mut round),
                }
                found = round.iter().flat_map(|app| &app.objects).map(|it| it.object).collect();
                apps.append(&mut round);
            }
        }
        // What a tool could not see of a kustomization has been recorded for its source.
        let is_attempted = |it: &mut Unfollowed| {
            it.obstacle != Obstacle::TooLarge && self.attempted_files.contains(&it.node.file.path)
        };
        self.unfollowed.extract_if(..of_kustomizations, is_attempted).for_each(drop);
        apps.sort_by_key(|app| app.object.id);
        apps
    }

    pub(super) fn read_apps(&mut self, objects: &[Object<'a>]) -> Vec<App<'a>> {
        let mut apps = Vec::new();
        for &object in objects {
            match object.kind {
                "Application" => {
                    let has_final_fields = !self.patched.contains(&object.id);
                    apps.push(App { has_final_fields, ..App::read(object, object.root) });
                }
                "ApplicationSet" if object.root.at("spec.template").is_some() => {
                    apps.extend(self.generate_apps(object));
                }
                _ => {}
            }
        }
        apps
    }

    pub(super) fn follow_all(&mut self, apps: &mut [App<'a>]) {
        // Written ones go first, so that a generator which runs away leaves enough to follow them.
        let mut apps = apps.iter_mut().sorted_by_key(|app| app.is_generated()).collect_vec();
        let attempts = self.render_sources(&apps);
        apps.iter_mut().zip(attempts).for_each(|(app, attempts)| self.follow(app, attempts));
    }

    /// `attempts` has what the tools have made of each source.
    fn follow(&mut self, app: &mut App<'a>, attempts: Vec<Option<Attempt>>) {
        let (broken, unfollowed) = (self.broken.len(), self.unfollowed.len());
        let written = app.sources.clone();
        for (index, attempt) in attempts.into_iter().enumerate() {
            let source = &mut app.sources[index];
            let mut reading = self.start_reading();
            match self.follow_source(source, &mut reading.objects) {
                Ok(has_all_objects) => reading.has_all_objects = has_all_objects,
                Err(limit) => self.cut_short(source.node, limit),
            }
            for broken in &mut self.broken[reading.first_broken..] {
                broken.revision = source.revision.as_deref().map(str::to_owned);
            }
            if let Err(limit) = self.follow_values(source, &written) {
                self.cut_short(source.node, limit);
            }
            if let Some(attempt) = attempt {
                self.take_attempt(attempt, app, &app.sources[index], &mut reading);
            }
            app.has_all_objects &= reading.has_all_objects;
            app.sources[index].has_all_objects = self.has_seen_all(&reading);
            app.sources[index].objects =
                app.objects.len()..app.objects.len() + reading.objects.len();
            app.objects.append(&mut reading.objects);
        }
        if let Err(limit) = self.budget.spend(Limit::Names, bytes_of_names(app)) {
            self.cut_short(app.manifest, limit);
            app.objects = Vec::new();
        }
        app.has_all_objects &= !written.is_empty()
            && (broken, unfollowed) == (self.broken.len(), self.unfollowed.len());
        for entry in &mut self.unfollowed[unfollowed..] {
            entry.application = (!app.is_assumed).then(|| app.name.clone());
        }
        if !app.has_final_fields || has_guessed_path(app) {
            self.broken.truncate(broken);
        }
        let mut files = app.sources.iter().flat_map(|source| &source.manifest_files);
        app.is_broken = self.broken.len() > broken || files.any(|file| file.error.is_some());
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

/// Whether a path is filled in from parameters that a selector may drop, or a merge may change.
fn has_guessed_path(app: &App) -> bool {
    let template = app.object.root.at("spec.template").filter(|_| app.manifest.file.is_guess());
    let Some(written) = template.map(written_sources) else { return false };
    let is_filled_in = |path: &Text| written.iter().all(|it| it.text_at("path") != Some(path));
    app.sources.iter().filter_map(|source| source.path.as_ref()).any(is_filled_in)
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
